package strava

import "slices"

// Terms is what the owner of an API application must be told before connecting.
const Terms = "Strava's API Policy of June 2026 (https://www.strava.com/legal/api_policy) " +
	"bars third-party MCP servers such as this one, and the use of API data with AI. " +
	"Whether to connect is up to the owner of the API application, whose access Strava may revoke; " +
	"your own files (MCP_STRAVA_ARCHIVE) need no API."

// A permission is an OAuth scope that the athlete can grant.
type permission struct {
	name   string
	allows string // in words, to follow "you can"
	writes bool
}

// permissions returns those that a sign-in asks for.
func permissions(readOnly bool) []permission {
	return slices.DeleteFunc([]permission{
		{name: "read", allows: "read public segments and routes"},
		{name: "activity:read", allows: "read activities"},
		{name: "activity:read_all", allows: "read private activities, and the parts in privacy zones"},
		{name: "profile:read_all", allows: "read your zones, FTP, units and gear"},
		{name: "read_all", allows: "read private segments and routes"},
		{name: "activity:write", allows: "create and edit activities", writes: true},
		{name: "profile:write", allows: "star segments", writes: true},
	}, func(s permission) bool { return s.writes && readOnly })
}

// Lacks reports whether the session is known not to have a scope.
func (s Session) Lacks(scope string) bool {
	return s.Scopes != nil && !slices.Contains(s.Scopes, scope) && !slices.Contains(s.Scopes, scope+"_all")
}

// Missing says, in a sentence each, what the athlete did not allow.
func (s Session) Missing(readOnly bool) (sentences []string) {
	for _, scope := range permissions(readOnly) {
		if s.Lacks(scope.name) {
			sentences = append(sentences, "Without the "+scope.name+" permission you cannot "+scope.allows+".")
		}
	}
	return sentences
}
