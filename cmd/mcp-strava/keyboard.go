package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/mcp-strava/mcp-strava/strava"
)

// A keyboard asks questions on the terminal, or reads their answers from a pipe.
type keyboard struct{ *bufio.Reader }

// interruptible waits for read, which cannot itself be cancelled.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	failed := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		failed <- err
	}()
	select {
	case err := <-failed:
		text = strings.TrimSpace(text)
		if text != "" {
			err = nil // the last line need not end in a line break
		}
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (k keyboard) ask(ctx context.Context, question string) (string, error) {
	fmt.Print(question)
	return interruptible(ctx, func() (string, error) { return k.ReadString('\n') })
}

// askSecret is ask without an echo.
func (k keyboard) askSecret(ctx context.Context, question string) (string, error) {
	fd := int(os.Stdin.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return k.ask(ctx, question)
	}
	defer fmt.Println()
	defer term.Restore(fd, state) //nolint:errcheck // for an interrupt, after which nothing more can be done
	fmt.Print(question)
	return interruptible(ctx, func() (string, error) {
		secret, err := term.ReadPassword(fd)
		return string(secret), err
	})
}

func (k keyboard) application(ctx context.Context) (id, secret string, err error) {
	id, err = k.ask(ctx, "Its Client ID: ")
	if err == nil && id != "" && strings.Trim(id, "0123456789") == "" {
		secret, _ = k.askSecret(ctx, "Its Client Secret (not shown): ") // a failure leaves it empty
	}
	if secret == "" {
		return "", "", errors.New("the Client ID, which is a number, and the Client Secret are both needed: " +
			"type them here, or set STRAVA_CLIENT_ID and STRAVA_CLIENT_SECRET")
	}
	return id, secret, nil
}

// paste offers each line that is typed to the sign-in, until that ends.
func (k keyboard) paste(ctx context.Context, client *strava.Client, signIn *strava.SignIn) {
	for signIn.Pending() {
		address, err := k.ask(ctx, "")
		if err != nil {
			return // the browser can still finish it
		}
		if address == "" {
			continue
		}
		if err := client.CompleteSignIn(ctx, address); err != nil && signIn.Pending() {
			fmt.Println(err)
		}
	}
}
