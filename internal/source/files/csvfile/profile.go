package csvfile

import (
	"io"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
)

// ReadProfile returns what an English profile.csv says of the athlete's id, name
// and sex. The rest of that file is private, and of no use here.
func ReadProfile(r io.Reader) (athlete activity.Athlete) {
	lines, err := readTable(r)
	if err != nil || len(lines) < 2 {
		return athlete
	}
	cell := func(name string) string {
		at := slices.IndexFunc(lines[0].cells, func(heading string) bool { return key(heading) == name })
		if at < 0 || at >= len(lines[1].cells) {
			return ""
		}
		return plaintext.Clip(lines[1].cells[at], 200)
	}
	if id, ok := parseID(cell("athleteid")); ok {
		athlete.ID = id
	}
	athlete.Name = strings.TrimSpace(cell("firstname") + " " + cell("lastname"))
	sexes := map[string]string{"f": "F", "female": "F", "woman": "F", "m": "M", "male": "M", "man": "M"}
	athlete.Sex = sexes[key(cell("sex"))]
	return athlete
}
