<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-quadrat">
    <comment>Quadrat project</comment>
    <comment xml:lang="zh_CN">Quadrat 项目</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="quadrat"/>
    <glob pattern="*.quadrat"/>
  </mime-type>
</mime-info>
