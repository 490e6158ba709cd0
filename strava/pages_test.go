package strava_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

// numberedItems returns a list of the items with ids from first up to but not including end.
func numberedItems(first, end int) string {
	var items []string
	for id := first; id < end; id++ {
		items = append(items, fmt.Sprintf(`{"id":%d,"cursor":"c%d%%3D"}`, id, id))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestOtherListsAreReadToTheEndOrSayWhyNot(t *testing.T) {
	for name, c := range map[string]struct {
		page       func(n int) string // empty for a refusal
		items      int
		incomplete string
	}{
		"a short page in the middle": {func(n int) string { return numberedItems(150*(n-1), min(150*n, 320)) }, 320, ""},
		"pages are ignored, short":   {func(int) string { return numberedItems(0, 7) }, 7, ""},
		"pages are ignored, full":    {func(int) string { return numberedItems(0, 200) }, 200, "sends no more at once"},
		"no end":                     {func(n int) string { return numberedItems(200*(n-1), 200*n) }, 2000, "the limit of one list"},
		"rate limit":                 {func(n int) string { return map[int]string{1: numberedItems(0, 200)}[n] }, 200, "rate limit"},
	} {
		s := stravatest.New(t)
		s.Handle("GET /segment_efforts", func(w http.ResponseWriter, r *http.Request) {
			n, _ := strconv.Atoi(r.FormValue("page"))
			if body := c.page(max(n, 1)); body != "" {
				fmt.Fprint(w, body)
			} else {
				stravatest.Refuse(w, http.StatusTooManyRequests, "Application", "rate limit", "exceeded")
			}
		})
		list, err := s.Client().SegmentEfforts(t.Context(), "1", time.Time{}, time.Time{})
		if err != nil || len(list.Items) != c.items || !strings.Contains(list.Incomplete, c.incomplete) ||
			(list.Incomplete == "") != (c.incomplete == "") {
			t.Errorf("%s: %d items, incomplete %q, error %v; want %d and %q",
				name, len(list.Items), list.Incomplete, err, c.items, c.incomplete)
		}
	}
}

func TestCommentsFollowTheirCursor(t *testing.T) {
	s := stravatest.New(t)
	s.Handle("GET /activities/1/comments", func(w http.ResponseWriter, r *http.Request) {
		pages := map[string]string{"": numberedItems(0, 200), "c199%3D": numberedItems(200, 203), "c202%3D": "[]"}
		fmt.Fprint(w, pages[r.FormValue("after_cursor")])
	})
	list, err := s.Client().Comments(t.Context(), "1")
	if err != nil || len(list.Items) != 203 || list.Incomplete != "" {
		t.Errorf("%d comments, incomplete %q, error %v; want all 203", len(list.Items), list.Incomplete, err)
	}
}
