<#
.SYNOPSIS
Installs Microsoft's Holographic Remoting runtime where flamewalk.exe looks for it.

.DESCRIPTION
Fetches the pinned package with NuGet's client, from the sources that NuGet is set up to use, and copies the 64-bit
desktop runtime to a folder beside the program. The package is under Microsoft's own licence terms.

.EXAMPLE
powershell -ExecutionPolicy Bypass -File install-remoting.ps1
#>
[CmdletBinding()]
param(
    # The folder that holds flamewalk.exe. The default is this script's own.
    [string] $ProgramFolder,
    # NuGet's client, if it is not on the PATH.
    [string] $NuGet = 'nuget'
)

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'

[string] $package = 'Microsoft.Holographic.Remoting.OpenXr'
[string] $version = '2.9.4'

# Windows PowerShell 5.1 does not know $PSScriptRoot while it binds the parameters.
if (-not $ProgramFolder) {
    $ProgramFolder = $PSScriptRoot
}
if (-not (Test-Path -LiteralPath (Join-Path $ProgramFolder 'flamewalk.exe'))) {
    throw "flamewalk.exe is not in $ProgramFolder. Name its folder with -ProgramFolder."
}
if (-not (Get-Command $NuGet -ErrorAction SilentlyContinue)) {
    throw "$NuGet was not found. Run 'winget install Microsoft.NuGet' and open a new terminal, or name nuget.exe with -NuGet."
}

[string] $destination = Join-Path $ProgramFolder 'remoting'
[string] $download = Join-Path ([System.IO.Path]::GetTempPath()) ([System.IO.Path]::GetRandomFileName())
New-Item -ItemType Directory -Path $download | Out-Null
try {
    & $NuGet install $package -Version $version -OutputDirectory $download -ExcludeVersion -DependencyVersion Ignore -NonInteractive
    if ($LASTEXITCODE -ne 0) {
        throw "NuGet could not install $package $version. 'nuget sources' lists where it looks."
    }
    [string] $runtime = [System.IO.Path]::Combine($download, $package, 'build', 'native', 'bin', 'x64', 'Desktop')
    if (-not (Test-Path -LiteralPath (Join-Path $runtime 'RemotingXR.json'))) {
        throw "$package $version has no RemotingXR.json in build\native\bin\x64\Desktop."
    }
    # The manifest names its library by a relative path, and that loads the others from beside itself.
    New-Item -ItemType Directory -Path $destination -Force | Out-Null
    Get-ChildItem -LiteralPath $runtime | Copy-Item -Destination $destination -Recurse -Force
}
finally {
    Remove-Item -LiteralPath $download -Recurse -Force
}

Write-Output "Installed $package $version in $destination. Now run: .\flamewalk.exe doctor"
