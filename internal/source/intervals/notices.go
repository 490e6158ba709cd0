package intervals

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

var errSlow = errors.New("intervals.icu has not answered yet. Ask again shortly")

const stubRemedy = "Connect your watch's maker to intervals.icu directly, in its settings, " +
	"and set MCP_STRAVA_ARCHIVE to your Strava export for the past."

// qualify says in a listing of f what it may lack.
func (st state) qualify(list *activity.Listing, f activity.Filter) {
	h := st.held
	list.KnownUntil = time.Time{}
	stale := st.staleness()
	if stale != "" {
		list.KnownUntil = h.checked
	}
	if stale != "" && !f.Before.IsZero() && f.Before.Before(h.checked) {
		list.Warnings = append(list.Warnings, stale)
		stale = ""
	}
	var partial string
	if n := len(h.awaited(f)); n > 0 {
		partial = sentences(st.arrival(), fmt.Sprintf("Of these activities, %s %s only totals so far.",
			units.Count(n), byNumber(n, "has", "have")))
		if stale == "" {
			partial = sentences(partial, st.outlook())
		}
	}
	list.Incomplete = sentences(stale, st.gap(), partial, list.Incomplete)
	if st.passErr != nil && h.whole {
		list.Warnings = append(list.Warnings, "Edits to older activities may not show yet. "+sentence(st.passErr))
	}
	switch n := h.stubsIn(f); {
	case n > 0:
		list.Warnings = append(list.Warnings, stubNotice(n))
	case len(h.entries)+len(h.stubs) == 0:
		list.Warnings = append(list.Warnings,
			"intervals.icu holds no activities yet. Connect your watch's maker to it, in its settings.")
	}
}

// Caveats returns sentences for a reply about the latest activity: why a later one
// may exist, and that the history around it is still arriving.
func (s *Service) Caveats(latest *activity.Activity) (caveats []string) {
	now := s.snapshot()
	if now.held.checked.IsZero() {
		return []string{"A later activity may be missing. " + sentence(cmp.Or(now.lookErr, errSlow))}
	}
	if stale := now.staleness(); stale != "" {
		caveats = append(caveats, stale)
	}
	// A stub has no zone, and may be this very outing.
	end := latest.Start.Add(time.Duration(latest.ElapsedTime.Or(0)) * time.Second)
	if slices.ContainsFunc(now.held.stubs, end.Before) {
		caveats = append(caveats,
			"A later activity is missing: intervals.icu got it from Strava, and may not pass it on. "+stubRemedy)
	}
	if here, all := now.held.progress(); here < all || !now.held.whole {
		caveats = append(caveats, now.arrival())
	}
	return caveats
}

func stubNotice(n int) string {
	return fmt.Sprintf("intervals.icu may not pass on %s %s that it got from Strava. %s",
		units.Count(n), byNumber(n, "activity", "activities"), stubRemedy)
}

// staleness says how old the holdings are, if the last look failed or has not ended.
func (st state) staleness() string {
	if st.lookErr == nil && st.asked.IsZero() {
		return ""
	}
	checked := st.held.checked
	if zone := st.held.athlete.location(); zone != nil {
		checked = checked.In(zone)
	}
	return fmt.Sprintf("This is what intervals.icu held %s (%s), so later activities may be missing. %s",
		ago(time.Since(checked)), checked.Format("2 Jan 2006 15:04 MST"), sentence(cmp.Or(st.lookErr, errSlow)))
}

// gap says that older activities have yet to be listed, if so.
func (st state) gap() string {
	switch {
	case st.held.whole:
		return ""
	case st.passErr != nil:
		return "Older activities are missing. " + sentence(st.passErr)
	}
	return "Older activities have yet to be listed from intervals.icu."
}

func (st state) arrival() string {
	here, all := st.held.progress()
	total := units.Count(all)
	if !st.held.whole {
		total = "at least " + total
	}
	return fmt.Sprintf("The history is partial: %s of %s files have arrived from intervals.icu, newest first.",
		units.Count(here), total)
}

// outlook says whether the missing files are on their way.
func (st state) outlook() string {
	if err := cmp.Or(st.lookErr, st.fetchErr); err != nil {
		return sentence(err)
	}
	return "Ask again shortly."
}

// sentence ends an error's text with a full stop. The service's name keeps its small letter.
func sentence(err error) string {
	text := err.Error()
	if rest, found := strings.CutPrefix(text, "the "); found {
		text = "The " + rest
	}
	return text + "."
}

func ago(age time.Duration) string {
	count, unit := int(age/day), "day"
	switch {
	case age < time.Minute:
		return "under a minute ago"
	case age < 2*time.Hour:
		count, unit = int(age/time.Minute), "minute"
	case age < 2*day:
		count, unit = int(age/time.Hour), "hour"
	}
	return fmt.Sprintf("%d %s ago", count, byNumber(count, unit, unit+"s"))
}

func byNumber(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
