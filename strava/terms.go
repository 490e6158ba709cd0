package strava

import "slices"

// Terms is what the owner of an API application must be told before connecting.
const Terms = "Strava's API Policy of June 2026 (https://www.strava.com/legal/api_policy) bars third-party MCP servers such as this one, and the use of API data with AI. " +
	"Whether to connect is up to the owner of the API application, whose access Strava may revoke; your own files (MCP_STRAVA_ARCHIVE) need no API."

// A Scope is a permission that the athlete can grant.
type Scope struct {
	Name   string
	Allows string // in words, to follow "you can"
	Writes bool
}

// Scopes returns the permissions that a sign-in asks for.
func Scopes(readOnly bool) []Scope {
	return slices.DeleteFunc([]Scope{
		{Name: "read", Allows: "read public segments and routes"},
		{Name: "activity:read", Allows: "read activities"},
		{Name: "activity:read_all", Allows: "read private activities, and the parts in privacy zones"},
		{Name: "profile:read_all", Allows: "read your zones, FTP, units and gear"},
		{Name: "read_all", Allows: "read private segments and routes"},
		{Name: "activity:write", Allows: "create and edit activities", Writes: true},
		{Name: "profile:write", Allows: "star segments", Writes: true},
	}, func(s Scope) bool { return s.Writes && readOnly })
}

// Lacks reports whether the session is known not to have a scope.
func (s Session) Lacks(scope string) bool {
	return s.Scopes != nil && !slices.Contains(s.Scopes, scope) && !slices.Contains(s.Scopes, scope+"_all")
}

// Missing says, in a sentence each, what the athlete did not allow.
func (s Session) Missing(readOnly bool) (sentences []string) {
	for _, scope := range Scopes(readOnly) {
		if s.Lacks(scope.Name) {
			sentences = append(sentences, "Without the "+scope.Name+" permission you cannot "+scope.Allows+".")
		}
	}
	return sentences
}
