; The Windows installer, for NSIS 3. build.py defines VERSION, BUNDLE, MUI_ICON and INSTALLER.
; It installs for one user, and so needs no administrator.

; NSIS's own download makes 32-bit installers only; Wine without its 32-bit half needs the other kind.
!define /ifndef TARGET x86-unicode
!define /ifndef COMPRESSOR lzma
Target ${TARGET}

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOW "$INSTDIR\quadrat-window.exe"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Quadrat"
!define PROJECT "Software\Classes\Quadrat.Project"

Name Quadrat
BrandingText "Quadrat ${VERSION}"
OutFile "${INSTALLER}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor ${COMPRESSOR}
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\Quadrat"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString TooOld ${LANG_ENGLISH} "Quadrat needs 64-bit Windows 10 or later."
LangString TooOld ${LANG_SIMPCHINESE} "Quadrat 需要 64 位 Windows 10 或更高版本。"
LangString StillOpen ${LANG_ENGLISH} "Quadrat is still running. Close it, then try again."
LangString StillOpen ${LANG_SIMPCHINESE} "Quadrat 仍在运行。请先将其关闭，然后重试。"

; A program that runs cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only what is ours: the user may have chosen a folder that holds other things.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "$INSTDIR\quadrat.exe"
  !insertmacro WaitUntilClosed "${WINDOW}"
  ${If} ${FileExists} "$INSTDIR\_internal\quadrat\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\quadrat.exe"
  Delete "${WINDOW}"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIf} ${IsNativeIA32}
    MessageBox MB_OK|MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  ; An earlier version's libraries must not mix with these.
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; Shortcuts start in this folder.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\Quadrat.lnk" "${WINDOW}"
  CreateShortcut "$SMPROGRAMS\Quadrat command prompt.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'

  WriteRegStr HKCU "Software\Classes\.quadrat" "" Quadrat.Project
  WriteRegStr HKCU "${PROJECT}" "" "Quadrat project"
  WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"${WINDOW}" window "%1"'
  WriteRegStr HKCU "${LISTED}" DisplayName Quadrat
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
  ; SHCNE_ASSOCCHANGED, so that Explorer shows the icon at once.
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\Quadrat.lnk"
  Delete "$SMPROGRAMS\Quadrat command prompt.lnk"
  DeleteRegKey HKCU "Software\Classes\.quadrat"
  DeleteRegKey HKCU "${PROJECT}"
  DeleteRegKey HKCU "${LISTED}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
