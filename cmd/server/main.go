// Command gnomon serves the globe, and says where the sun is.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve  serveCommand  `cmd:"" help:"Serve the viewer and its tiles."`
	Sun    sunCommand    `cmd:"" help:"Say where the sun is at a place, when it shines there, and what is in its way."`
	Hours  hoursCommand  `cmd:"" help:"Write the sun hours of an area as a GeoTIFF."`
	Export exportCommand `cmd:"" help:"Write the viewer and an area's tiles as plain files, for any static host."`
	Log    string        `enum:"text,json" default:"text" help:"The form of the log, on standard error: text or json."`
}

// urlPattern redacts URLs. The error for a mistyped flag quotes its value, which may hold an API key.
var urlPattern = regexp.MustCompile(`(https?://)(?:[^/\s]*@)?([^/\s?]*)[^\s"]*`)

func parse(arguments []string) (*commands, *kong.Context, error) {
	var chosen commands
	parser := kong.Must(&chosen, kong.Name("gnomon"), longHelp, kong.WithHyphenPrefixedParameters(true),
		kong.Description("A globe that shows where the sun shines and where shade falls."))
	command, err := parser.Parse(arguments)
	return &chosen, command, err
}

func main() {
	debug.SetGCPercent(50) // the heap is mostly caches, and would otherwise grow to twice their size
	chosen, command, err := parseCommandLine(os.Args[1:])
	if err != nil {
		fail(urlPattern.ReplaceAllString(err.Error(), "$1$2/…"))
	}
	var handler slog.Handler = slog.NewTextHandler(os.Stderr, nil)
	if chosen.Log == "json" {
		handler = slog.NewJSONHandler(os.Stderr, nil)
	}
	slog.SetDefault(slog.New(handler))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends it at once
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(); err != nil {
		fail(err.Error())
	}
}

func fail(message string) {
	fmt.Fprintln(os.Stderr, "gnomon:", message)
	os.Exit(1)
}

// build is a hash of this binary.
func build() string {
	hash := sha256.New()
	path, _ := os.Executable()
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(hash, file)
		_ = file.Close()
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
