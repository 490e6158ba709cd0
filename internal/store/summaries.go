package store

import "context"

// Summaries is the store as the summarizer's Claims.
type Summaries struct{ Store *Store }

// Claim returns a finished value, or the means to settle a won claim, or
// neither. An unsettled claim is as good as a new one: a model call can be repeated.
func (s Summaries) Claim(ctx context.Context, key string) (value []byte, settle func([]byte) error, err error) {
	c, err := s.Store.Claim(ctx, key)
	switch {
	case err != nil || c.State == ClaimHeld:
		return nil, nil, err
	case c.State == ClaimFinished:
		return append([]byte{}, c.Value...), nil, nil // never nil, which means held
	}
	return nil, func(value []byte) error {
		if value == nil {
			return c.Release()
		}
		return c.Finish(value, MaxClaimAge)
	}, nil
}

// Forget drops the finished values whose keys start with prefix.
func (s Summaries) Forget(ctx context.Context, prefix string) error {
	return s.Store.ForgetClaims(ctx, prefix)
}
