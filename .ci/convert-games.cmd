@echo off
rem Converts the games in this folder and the folders below it. Each x.sgf goes beside its x.ngf
rem or x.gib, and an SGF file that you have edited is left as it is.
setlocal DisableDelayedExpansion
set status=1

rem pushd reaches a network folder too, and from there on no command needs the folder's name.
pushd "%~dp0"
if errorlevel 1 goto wait
if not exist ngf2sgf.exe goto missing
.\ngf2sgf.exe --all --beside --skip-existing .
set status=%errorlevel%
goto leave

:missing
echo Copy ngf2sgf.exe and this file into your folder of games, and double-click it there.

:leave
popd

:wait
echo.
pause
exit /b %status%
