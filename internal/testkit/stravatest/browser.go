package stravatest

import (
	"io"
	"net/http"
	"strings"
)

// Authorize presses the button behind a sign-in link, and returns the address
// that the browser is sent on to.
func (s *Server) Authorize(link string) (address string) {
	s.tb.Helper()
	if !strings.HasPrefix(link, s.URL+"/") {
		s.tb.Fatalf("%q is not a link to this server", link)
	}
	header, page := s.browse(link)
	address = header.Get("Location")
	if address == "" {
		s.tb.Fatalf("the link was refused: %s", page)
	}
	return address
}

// Visit loads an address as the athlete's browser would, and returns the page.
func (s *Server) Visit(address string) (page string) {
	s.tb.Helper()
	_, page = s.browse(address)
	return page
}

func (s *Server) browse(address string) (http.Header, string) {
	s.tb.Helper()
	req, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		s.tb.Fatal(err)
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		s.tb.Fatal(err)
	}
	defer resp.Body.Close()
	page, err := io.ReadAll(resp.Body)
	if err != nil {
		s.tb.Fatal(err)
	}
	return resp.Header, string(page)
}
