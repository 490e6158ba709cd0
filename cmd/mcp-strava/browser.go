package main

import (
	"os"
	"runtime"
	"time"

	"github.com/pkg/browser"
)

// openBrowser opens a page if this machine shows a desktop and BROWSER is not
// "none", and reports whether that seems to have worked.
func openBrowser(url string) bool {
	desktop := runtime.GOOS == "darwin" || runtime.GOOS == "windows" ||
		os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	if !desktop || os.Getenv("BROWSER") == "none" {
		return false
	}
	browser.Stdout, browser.Stderr = nil, nil // stdout may carry the protocol
	failed := make(chan error, 1)
	go func() { failed <- browser.OpenURL(url) }()
	select {
	case err := <-failed:
		return err == nil
	case <-time.After(time.Second): // some openers stay until the browser is closed
		return true
	}
}
