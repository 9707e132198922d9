@echo off
rem Runs warp-eval from an unpacked archive on Windows.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" -version >nul 2>nul
if errorlevel 1 (
  echo warp-eval: Java was not found. Install Java 17 or later, or set JAVA_HOME to it. 1>&2
  exit /b 3
)
"%java%" -XX:+UseSerialGC -jar "%~dp0..\lib\warp-eval.jar" %*
exit /b %errorlevel%
