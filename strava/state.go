package strava

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"
)

// signInWindow is how long a sign-in link works.
const signInWindow = 15 * time.Minute

// newState returns the OAuth state of a new sign-in: its deadline and a nonce,
// signed with the application's secret. Nobody else can make one, and a process
// other than the one that printed the link can check it.
func newState(secret string, deadline time.Time) string {
	return signState(secret, strconv.FormatInt(deadline.Unix(), 36)+"-"+strings.ToLower(rand.Text()[:10]))
}

func signState(secret, text string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("mcp-strava sign-in " + text))
	return text + "." + hex.EncodeToString(mac.Sum(nil)[:12])
}

// checkState returns an error unless state is one of ours and still in time.
func checkState(secret, state string) error {
	text, _, _ := strings.Cut(state, ".")
	if !hmac.Equal([]byte(state), []byte(signState(secret, text))) {
		return fail(errStray, "That address does not come from a sign-in started here, or is cut short. "+
			"Copy all of it from the browser's address bar.")
	}
	stamp, _, _ := strings.Cut(text, "-")
	if deadline, _ := strconv.ParseInt(stamp, 36, 64); time.Now().Unix() > deadline {
		return fail(errStray, "That sign-in link has expired: one lasts 15 minutes. To get a new one, %s.", howToSignIn)
	}
	return nil
}
