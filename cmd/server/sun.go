package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"gnomon/internal/site"
	"gnomon/internal/study"
	"gnomon/internal/sun"
)

type sunCommand struct {
	At    string  `required:"" placeholder:"LON,LAT" help:"The place, in degrees."`
	Time  string  `placeholder:"T" help:"An RFC 3339 time, such as 2026-06-21T17:30:00+02:00. The default is now."`
	Above float64 `placeholder:"M" help:"Metres above the topmost surface there."`
	JSON  bool    `help:"Print one JSON object."`
	site.Sources
}

func (c *sunCommand) Run(ctx context.Context) error {
	lon, lat, err := parsePlace(c.At)
	if err != nil {
		return err
	}
	instant := time.Now().Truncate(time.Second)
	if c.Time != "" {
		if instant, err = sun.ParseTime(c.Time); err != nil {
			return fmt.Errorf("--time %q %w", c.Time, err)
		}
	}
	if !within(c.Above, 0, 100_000) {
		return fmt.Errorf("--above %g must be from 0 to 100000 metres", c.Above)
	}
	data, err := open(ctx, c.Sources)
	if err != nil {
		return err
	}
	signal.Reset() // from here on there is nothing to clean up
	tracer, err := data.Tracer()
	if err != nil {
		return err
	}
	moment, err := study.MomentAt(tracer, lon, lat, c.Above, instant)
	if err != nil {
		return fmt.Errorf("data that the answer needs could not be had: %w", err)
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(moment)
	}
	_, err = fmt.Print(moment)
	return err
}

func parsePlace(text string) (lon, lat float64, err error) {
	first, second, _ := strings.Cut(text, ",")
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if lonErr != nil || latErr != nil || !within(lon, -180, 180) || !within(lat, -90, 90) {
		return 0, 0, fmt.Errorf("--at %q must be a longitude from -180 to 180 and then a latitude from -90 to 90, such as -122.447,37.769", text)
	}
	return lon, lat, nil
}

func within(value, low, high float64) bool {
	return !math.IsNaN(value) && value >= low && value <= high
}
