package outing

// An Export is the activities that one of Strava's bulk exports lists.
type Export struct {
	IDs  map[string]bool
	Last int64 // the start of the newest, in Unix seconds
}

// Supersedes reports whether the export is a later one of the same account. Of two
// that end alike, the later is the one from which something was deleted.
func (e Export) Supersedes(old Export) bool {
	if e.Last < old.Last || e.Last == old.Last && len(e.IDs) >= len(old.IDs) {
		return false
	}
	for id := range old.IDs {
		if e.IDs[id] {
			return true
		}
	}
	return false
}
