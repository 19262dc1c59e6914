package main

import (
	"context"
	"encoding/json"
	"os"
	"os/signal"

	"gnomon/internal/server/site"
)

type sunCommand struct {
	site.QueryParameters
	JSON    bool `xor:"form" help:"Print one JSON object."`
	CSV     bool `xor:"form" help:"Print a row for the date or, with --year, for each day."`
	Horizon bool `xor:"form" help:"Print the skyline as PVGIS takes it: an elevation for each degree, clockwise from north."`
	dataFlags
}

func (c *sunCommand) Run(ctx context.Context) error {
	question, err := c.Question("--")
	if err != nil {
		return err
	}
	question.Year = question.Year || c.Horizon // a skyline serves the whole year
	data, err := c.open(ctx)
	if err != nil {
		return err
	}
	signal.Reset() // from here on there is nothing to clean up
	report, err := data.Studies().Answer(ctx, question)
	switch {
	case err != nil:
	case c.JSON:
		err = json.NewEncoder(os.Stdout).Encode(report)
	case c.CSV:
		_, err = os.Stdout.Write(report.CSV())
	case c.Horizon:
		file, caveats := report.HorizonFile()
		warn(caveats) // the file has no room for them
		_, err = os.Stdout.Write(file)
	default:
		_, err = os.Stdout.WriteString(report.Text())
	}
	return err
}

func warn(sentences []string) {
	for _, sentence := range sentences {
		_, _ = os.Stderr.WriteString(sentence + "\n")
	}
}
