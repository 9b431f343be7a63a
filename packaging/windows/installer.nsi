; Installs for one user, so it needs no administrator. installers.py defines VERSION, SOURCE, ICON, TARGET and KILOBYTES.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include MUI2.nsh

!define NAME "Glimmer Desktop"
!define WINDOWED "$INSTDIR\${NAME}.exe"
!define CONSOLE "$INSTDIR\glimmer-desktop.exe"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\glimmer-desktop"

Name "${NAME}"
OutFile "${TARGET}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${KEY}" InstallLocation
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOWED}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your history, records and models will stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${NAME} is running. Close it, then press Retry." /SD IDCANCEL IDRETRY +2
    Abort "${NAME} is running, so nothing was changed."
  ${Loop}
!macroend

; By name, since the user may have put other things in the folder.
!macro RemoveApp
  !insertmacro WaitUntilClosed "${WINDOWED}"
  !insertmacro WaitUntilClosed "${CONSOLE}"
  ${If} ${FileExists} "$INSTDIR\_internal\glimmer_desktop\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "${WINDOWED}"
  Delete "${CONSOLE}"
!macroend

Section
  !insertmacro RemoveApp
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  ; This becomes the shortcut's working folder, where file dialogs first open.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOWED}"
  WriteRegStr HKCU "${KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${WINDOWED}"
  WriteRegStr HKCU "${KEY}" Publisher "The Glimmer Desktop authors"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveApp
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
