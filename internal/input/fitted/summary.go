package fitted

// Summary is the `fit` in a command's JSON.
type Summary struct {
	Quality Quality `json:"quality"`
	Text    string  `json:"text"`
}

// Summary is nil for a scenario that has no fit.
func (f *Fit) Summary() *Summary {
	if f == nil {
		return nil
	}
	return &Summary{f.Quality(), f.Sentence()}
}
