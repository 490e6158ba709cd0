package activity

// Sampled is what the samples of an activity come to. It lets figures from
// elsewhere, such as a listing, be checked without reading the samples again.
type Sampled struct {
	Figures // of the cleaned samples
	// Uncleaned are the figures with all that cleaning set aside; zero if they are the same.
	Uncleaned Figures `json:",omitzero"`
	// Stated are the distance and elapsed time that the source gave with the samples.
	Stated Figures `json:",omitzero"`
	// Reordered reports that samples came twice or out of order, or that the clock jumped.
	Reordered bool `json:",omitempty"`
}
