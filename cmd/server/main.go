// Command gnomon serves the globe, and says where the sun is.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve serveCommand `cmd:"" help:"Serve the viewer and its tiles."`
	Sun   sunCommand   `cmd:"" help:"Say where the sun is at a place and a time, and whether it shines there."`
}

func main() {
	parser := kong.Must(&commands{}, kong.Name("gnomon"), kong.WithHyphenPrefixedParameters(true),
		kong.Description("A globe that shows where the sun shines and where shade falls."))
	chosen, err := parser.Parse(os.Args[1:])
	if err == nil {
		err = chosen.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gnomon:", err)
		os.Exit(1)
	}
}
