package main

import (
	"context"
	"fmt"
	"os"

	"gnomon/globe"
	"gnomon/internal/server"
	"gnomon/internal/server/export"
	"gnomon/internal/tiling/pyramid"
	"gnomon/source"
	"gnomon/web"
)

type exportCommand struct {
	BBox    string `name:"bbox" required:"" placeholder:"W,S,E,N" help:"The area, in degrees."`
	MaxZoom int    `placeholder:"Z" help:"${maxZoom}"`
	Dir     string `arg:"" help:"A folder that is new or empty."`
	dataFlags
}

func (c *exportCommand) Run(ctx context.Context) error {
	area, err := parseBox(c.BBox)
	if err != nil {
		return err
	}
	if c.MaxZoom < 0 || c.MaxZoom > globe.MaxZoom {
		return fmt.Errorf("--max-zoom must be from 1 to %d", globe.MaxZoom)
	}
	if err := c.checkTerms(); err != nil {
		return err
	}
	data, err := c.open(ctx)
	if err != nil {
		return err
	}
	version := server.Version(&data, fmt.Sprint(build(), area, c.MaxZoom))
	return export.Write(ctx, data, c.Dir, export.Options{
		Area: area, LastZoom: c.MaxZoom, App: web.Files(), Version: version, Progress: os.Stderr,
	})
}

// checkTerms refuses to copy the default vector tiles unless the operator has named them.
func (c *exportCommand) checkTerms() error {
	if c.Online && c.OnlineVectors == "" {
		return fmt.Errorf("OpenFreeMap's terms forbid automated collection without permission, so --online does not "+
			"export its buildings unasked: name tiles that you may copy with --online-vectors URL "+
			"(OpenFreeMap's are %s)", source.DefaultOnlineVectors)
	}
	return nil
}

func parseBox(text string) (globe.Area, error) {
	area, err := pyramid.ParseBounds(text)
	if err != nil {
		return area, fmt.Errorf("--bbox %q: %w", text, err)
	}
	if area.Right-area.Left == 1 && !area.IsGlobal() {
		return area, fmt.Errorf("--bbox %q: west must be less than east, both from -180 to 180", text)
	}
	return area, nil
}
