@echo off
rem Converts the files and folders that are dropped on it or, with none, the folder that it is in.
rem Each x.sgf goes beside its x.ngf or x.gib, and an SGF file that you have edited is left as it is.
setlocal DisableDelayedExpansion
set status=1
if not exist "%~dp0ngf2sgf.exe" goto missing
if not "%~1"=="" goto dropped

rem pushd reaches a network folder too.
pushd "%~dp0"
if errorlevel 1 goto wait
.\ngf2sgf.exe --all --update --beside .
set status=%errorlevel%
popd
goto wait

:dropped
rem Explorer puts quotes only around a path that has a space. Windows cuts any other path at an
rem ampersand, and would run the rest of it as a command once this script has returned.
set given_line=%0 %*
setlocal EnableDelayedExpansion
set whole_line=!cmdcmdline!
setlocal DisableDelayedExpansion
if not defined whole_line goto convert
set whole_line| "%SystemRoot%\System32\find.exe" "%~nx0" >nul
if errorlevel 1 goto convert
set whole_line| "%SystemRoot%\System32\find.exe" "&" >nul
if errorlevel 1 goto convert
set given_line| "%SystemRoot%\System32\find.exe" "&" >nul
if errorlevel 1 goto cut

:convert
"%~dp0ngf2sgf.exe" --all --update --beside -- %*
set status=%errorlevel%
goto wait

:cut
echo Windows cannot pass on a dropped path that has an ampersand in it, so nothing was converted.
echo Rename it, or copy ngf2sgf.exe and this file into its folder and double-click this file there.
echo.
pause
exit 1

:missing
echo Copy ngf2sgf.exe into the same folder as this file, and try again.

:wait
echo.
pause
exit /b %status%
