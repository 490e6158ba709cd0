package strava

// SetOwnAddresses puts other addresses in place of Strava's old and new one.
func (c *Client) SetOwnAddresses(oldURL, newURL string) { c.oldURL, c.newURL = oldURL, newURL }
