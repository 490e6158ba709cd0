package activity

// A Standing is how an activity counts, after the other recordings of its outing
// and the athlete's corrections have had their say. The zero Standing is that of
// an activity that is as its source has it.
type Standing struct {
	// Repeats are the ids of the outing's other recordings, which are not listed.
	Repeats []string `json:",omitempty"`
	// CountedAs is the id under which the outing is listed, if this is one of its repeats.
	CountedAs string `json:",omitempty"`

	// Correction says what the athlete's correction does, such as "a race". It is empty if there is none.
	Correction string `json:",omitempty"`

	Uncounted bool `json:",omitempty"` // it is in no list, total or record
	NoRecords bool `json:",omitempty"` // it holds no record, and shows no threshold

	// OfficialDistance (m) and OfficialTime (s) are the athlete's own word.
	OfficialDistance Number `json:",omitzero"`
	OfficialTime     Number `json:",omitzero"`
	// Mismeasured reports that the official distance shows the recorded one to be far off.
	Mismeasured bool `json:",omitempty"`

	// Revision is empty if the samples are those that a source holds under this
	// id. After a crop, or with samples from another recording, it is a text that
	// changes whenever they do: whatever was derived from the source's own samples
	// is then of no use, and must be derived from the recording again.
	Revision string `json:",omitempty"`
}
