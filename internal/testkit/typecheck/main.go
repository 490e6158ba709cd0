// Typecheck checks the types of some packages for the system that GOOS and GOARCH name.
// It compiles nothing, and reads only the declarations of their dependencies, so it
// takes seconds where a build for another system takes minutes.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	problems, err := check(os.Args[1:])
	if err != nil {
		problems = append(problems, err.Error())
	}
	if len(problems) > 0 {
		fmt.Fprintln(os.Stderr, strings.Join(problems, "\n"))
		os.Exit(1)
	}
}

// check returns the errors in the packages below the working folder that the patterns name.
func check(patterns []string) (problems []string, err error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	parse := func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(name, root+string(filepath.Separator)) {
			dropBodies(file)
		}
		return file, err
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, ParseFile: parse}, patterns...)
	if err == nil && len(loaded) == 0 {
		err = fmt.Errorf("no package matches %q", patterns)
	}
	for _, p := range loaded {
		for _, e := range p.Errors {
			problems = append(problems, e.Error())
		}
	}
	return problems, err
}

func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}
