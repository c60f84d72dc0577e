; The Windows installer. build.py defines Version and Work, and names the output.

[Setup]
AppId=Quadrat
AppName=Quadrat
AppVersion={#Version}
; For one user, with no administrator's rights, unless the user chooses otherwise.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
DefaultDirName={autopf}\Quadrat
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Work}\quadrat\quadrat.ico
UninstallDisplayIcon={app}\quadrat-window.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: "desktopicon"; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"; Check: HoldsQuadrat

[Files]
Source: "{#Work}\bundle\quadrat\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Quadrat"; Filename: "{app}\quadrat-window.exe"
Name: "{autoprograms}\Quadrat command prompt"; Filename: "{cmd}"; Parameters: "/k set ""PATH={app};%PATH%"""; WorkingDir: "%USERPROFILE%"
Name: "{autodesktop}\Quadrat"; Filename: "{app}\quadrat-window.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\.quadrat"; ValueType: string; ValueData: "Quadrat.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Quadrat.Project"; ValueType: string; ValueData: "Quadrat project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Quadrat.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\quadrat-window.exe,0"
Root: HKA; Subkey: "Software\Classes\Quadrat.Project\shell\open\command"; ValueType: string; ValueData: """{app}\quadrat-window.exe"" window ""%1"""

[Run]
Filename: "{app}\quadrat-window.exe"; Description: "{cm:LaunchProgram,Quadrat}"; Flags: nowait postinstall skipifsilent

[Code]
function HoldsQuadrat: Boolean;
begin
  Result := FileExists(ExpandConstant('{app}\quadrat.exe'));
end;
