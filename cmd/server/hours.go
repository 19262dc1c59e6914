package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"gnomon/internal/format/geotiff"
	"gnomon/internal/report"
	"gnomon/internal/state"
	"gnomon/sun"
)

type hoursCommand struct {
	BBox         string  `name:"bbox" required:"" placeholder:"W,S,E,N" help:"The area, in degrees."`
	Date         string  `required:"" placeholder:"D" help:"A day on the place's clocks, such as 2026-06-21."`
	To           string  `placeholder:"D" help:"The last day, for the mean of up to a year."`
	Start        string  `default:"00:00" placeholder:"HH:MM" help:"When each day's count starts (${default})."`
	End          string  `default:"24:00" placeholder:"HH:MM" help:"When it ends (${default})."`
	Solar        bool    `help:"Read --start and --end as true solar time."`
	Step         float64 `default:"5" placeholder:"MIN" help:"Minutes between the instants that are tried (${default})."`
	MinSpell     float64 `placeholder:"MIN" help:"Leave out spells of sun that are shorter than this."`
	MinElevation float64 `placeholder:"DEG" help:"Count only a sun that is at least this high."`
	Cell         float64 `placeholder:"M" help:"The side of a cell, in metres. The default is the terrain's own, or about 1 among buildings."`
	Out          string  `arg:"" placeholder:"OUT.tif" help:"The GeoTIFF to write."`
	dataFlags
}

func (c *hoursCommand) period() (sun.Period, error) {
	fields := state.Fields{
		"from": c.Date, "to": cmp.Or(c.To, c.Date), "start": c.Start, "end": c.End,
		"step": c.Step, "minSpell": c.MinSpell, "minElevation": c.MinElevation,
	}
	if c.Solar {
		fields["clock"] = string(sun.SolarClock)
	}
	merged, err := state.New(time.Now()).Merged(state.Fields{"study": fields})
	if err != nil {
		asFlags := strings.NewReplacer("study.from", "--date", "study.minElevation", "--min-elevation",
			"study.minSpell", "--min-spell", "study.", "--", ", or null", "")
		err = errors.New(asFlags.Replace(err.Error()))
	}
	return merged.Period, err
}

func (c *hoursCommand) Run(ctx context.Context) error {
	area, areaErr := parseBox(c.BBox)
	period, periodErr := c.period()
	if err := cmp.Or(areaErr, periodErr); err != nil {
		return err
	}
	if area.Top < 1e-9 || area.Bottom > 1-1e-9 {
		return fmt.Errorf(
			"--bbox %q: the latitudes, its second and fourth numbers, must be within Web Mercator's ±85.05", c.BBox)
	}
	if c.Cell != 0 && (math.IsNaN(c.Cell) || c.Cell < 0.1 || c.Cell > 100_000) {
		return errors.New("--cell must be from 0.1 to 100000 metres")
	}
	// The output may name an input file by mistake.
	if err := geotiff.CheckReplaceable(c.Out); err != nil {
		return err
	}
	data, err := c.open(ctx)
	if err := cmp.Or(err, data.CheckBulk(area)); err != nil {
		return err
	}
	study, err := data.Studies().At(ctx, area.Centre(), period)
	if err != nil {
		return err
	}
	elsewhere := study.Elsewhere(area)
	if err := report.CheckAxes(elsewhere, "--bbox"); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(c.Out), ".partial-")
	if failed, is := errors.AsType[*fs.PathError](err); is {
		return fmt.Errorf("%s: %w", c.Out, failed.Err)
	}
	defer func() { _ = errors.Join(partial.Close(), os.Remove(partial.Name())) }() // both fail once it is in place

	var bar *progressbar.ProgressBar
	raster, err := study.Raster(area, c.Cell, func(done, total int) {
		if bar == nil {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription("Finding the shade"), progressbar.OptionThrottle(time.Second/4))
		}
		_ = bar.Set(done) // it fails only if the terminal does
	})
	if bar != nil {
		fmt.Fprintln(os.Stderr)
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	raster.Data.Elsewhere = elsewhere
	first, days := period.Dates(period.From)
	description := fmt.Sprintf("Mean hours of direct sun a day, from %s to %s.", first, first.Plus(days-1))
	if period.MinSpellMin > 0 {
		description += fmt.Sprintf(" Spells under %d minutes are left out.", period.MinSpellMin)
	}
	caveats := report.RasterCaveats(raster)
	description = strings.Join(append([]string{description}, caveats...), " ")
	image := geotiff.Image{Area: raster.Area(), Columns: raster.Columns, Values: raster.Hours, Description: description}
	if err := cmp.Or(image.Write(partial), partial.Chmod(0o644), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), c.Out); err != nil {
		return err
	}
	fmt.Printf("%s has %d × %d cells of %.1f m.\n", c.Out, raster.Columns, raster.Rows, raster.CellM())
	warn(caveats)
	return nil
}
