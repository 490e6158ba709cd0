package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

type callCommand struct {
	sourceFlags
	Out  string   `placeholder:"FILE" help:"Save the reply's image to this file."`
	Tool string   `arg:"" help:"The tool, such as get_streams."`
	Args []string `arg:"" optional:"" name:"key=value" sep:"none" help:"Its arguments. Lists are comma-separated. One JSON object, as replies print it, works too."`
}

func (c callCommand) Run(ctx context.Context) error {
	args, err := c.arguments()
	if err != nil {
		return err
	}
	app := newApp(c.sourceFlags)
	defer app.close()
	app.patient = true
	ctx, removeBar := withProgressBar(ctx)
	result, err := app.server().Call(ctx, c.Tool, args)
	removeBar()
	if err != nil {
		return err
	}
	for _, content := range result.Content {
		switch content := content.(type) {
		case mcp.TextContent:
			_, err = fmt.Println(content.Text)
		case mcp.ImageContent:
			err = c.save(content)
		}
		if err != nil {
			return err
		}
	}
	if result.IsError {
		return errReported
	}
	return nil
}

// arguments returns the tool's arguments. Values stay strings: every tool reads
// numbers, switches and lists from text.
func (c callCommand) arguments() (any, error) {
	if len(c.Args) == 1 && strings.HasPrefix(c.Args[0], "{") {
		return jsonObject(c.Args[0])
	}
	args := map[string]string{}
	for _, arg := range c.Args {
		key, value, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, fmt.Errorf(`%.40q is not key=value: quote a value that has spaces, as in from="lap 3"`, arg)
		}
		if _, twice := args[key]; twice {
			return nil, fmt.Errorf("%.40q is given twice: write a list with commas, as in keys=heartrate,watts", key)
		}
		args[key] = value
	}
	return args, nil
}

func jsonObject(text string) (map[string]json.RawMessage, error) {
	var args map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		return nil, fmt.Errorf("the arguments are not a JSON object (%w): "+
			"put them in single quotes, or write key=value", err)
	}
	return args, nil
}

func (c callCommand) save(image mcp.ImageContent) error {
	if c.Out == "" {
		fmt.Fprintln(os.Stderr, "The reply has an image: add --out chart.png to save it.")
		return nil
	}
	data, err := base64.StdEncoding.DecodeString(image.Data)
	if err != nil {
		return err
	}
	return os.WriteFile(c.Out, data, 0o644)
}
