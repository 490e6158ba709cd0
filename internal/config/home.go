package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	homeName = "mcp-strava"
	// sharedHomeName is the home folder's name in a Windows user's own folder.
	sharedHomeName = ".mcp-strava"
)

func home(r *reader) string {
	if dir := r.text("MCP_STRAVA_HOME"); dir != "" {
		return expandPath(dir)
	}
	if runtime.GOOS == "windows" {
		if dir := windowsHome(os.Getenv); dir != "" {
			return dir
		}
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return sharedHomeName // no home at all, as in some containers
	}
	return filepath.Join(dir, homeName)
}

// windowsHome returns the home folder on Windows, or "" if the user has no folder.
//
// Claude Desktop is a package there, and what its servers write under AppData goes
// to a folder of the package's, which Explorer and terminals do not see. So a new
// home lies outside AppData. One that is already in either place stays in use.
func windowsHome(getenv func(string) string) string {
	var shared, roaming string
	if dir := getenv("USERPROFILE"); dir != "" {
		shared = filepath.Join(dir, sharedHomeName)
	}
	if dir := getenv("APPDATA"); dir != "" {
		roaming = filepath.Join(dir, homeName)
	}
	for _, dir := range append([]string{shared, roaming}, Redirected(getenv("LOCALAPPDATA"), homeName)...) {
		if isFolder(dir) {
			return dir
		}
	}
	return shared
}

// Redirected returns the folders that stand in for %APPDATA%\name under the Windows
// packages of Claude Desktop, where they exist. localAppData is %LOCALAPPDATA%.
func Redirected(localAppData, name string) (folders []string) {
	if localAppData == "" {
		return nil
	}
	packages := filepath.Join(localAppData, "Packages")
	found, _ := os.ReadDir(packages) // without the folder there are no packages
	for _, entry := range found {
		folder := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming", name)
		if strings.HasPrefix(entry.Name(), "Claude_") && isFolder(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// SplitHome returns advice if Claude Desktop keeps a part of the home folder to itself, and otherwise "".
func (c Config) SplitHome() string { return splitHome(c.Home, os.Getenv) }

func splitHome(home string, getenv func(string) string) string {
	hidden := Redirected(getenv("LOCALAPPDATA"), homeName)
	if len(hidden) == 0 || home != filepath.Join(getenv("APPDATA"), homeName) {
		return ""
	}
	return "Claude Desktop keeps what it writes to " + home + " in " + hidden[0] + ". For one home that both see, " +
		"quit it and copy the first folder, then the second, into " +
		filepath.Join(getenv("USERPROFILE"), sharedHomeName)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
