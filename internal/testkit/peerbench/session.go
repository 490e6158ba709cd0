package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A program is an MCP server that can be started.
type program struct{ command, env []string }

// A session is a running server. It speaks the protocol by hand, so that the
// times hold as little of a client as possible.
type session struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

// start returns once the server has answered initialize.
func (p program) start() (*session, error) {
	s := &session{cmd: exec.Command(p.command[0], p.command[1:]...)}
	s.cmd.Env = p.env
	in, err := s.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	s.in, s.out = in, bufio.NewReaderSize(out, 1<<16)
	_, err = s.request("initialize", args{
		"protocolVersion": "2025-06-18", "capabilities": args{},
		"clientInfo": args{"name": "peerbench", "version": "1"},
	})
	if err == nil {
		err = json.NewEncoder(in).Encode(args{"jsonrpc": "2.0", "method": "notifications/initialized"})
	}
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *session) stop() {
	_ = s.cmd.Process.Kill() // it may have ended already
	_ = s.cmd.Wait()         // reports only that it was killed
}

func (s *session) request(method string, params args) ([]byte, error) {
	message := args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	if err := json.NewEncoder(s.in).Encode(message); err != nil {
		return nil, err
	}
	return s.out.ReadBytes('\n')
}

// call returns the text of a tool's reply, which must not be an error.
func (s *session) call(tool string, arguments args) (string, error) {
	line, err := s.request("tools/call", args{"name": tool, "arguments": arguments})
	if err != nil {
		return "", err
	}
	var reply struct {
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	if json.Unmarshal(line, &reply) != nil || reply.Result.IsError || len(reply.Result.Content) == 0 {
		return "", fmt.Errorf("%s failed: %.300s", tool, line)
	}
	return reply.Result.Content[0].Text, nil
}

// memory returns a field of the process's status in MiB, or 0 without /proc.
func (s *session) memory(field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}
