package gdal

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
)

// HeightOptions is what the user says of a layer's heights.
type HeightOptions struct {
	// UnitM is 0 if it is unstated.
	UnitM float64
	// NoData has more values that mean none. NaN among them says that there are no others on Earth.
	NoData []float64
	// AboveGround says that a height of 0 is the ground itself.
	AboveGround bool
}

// LowestGround returns the height of the coarse Earth's lowest point in an area.
type LowestGround func(globe.Area) (heightM float64, err error)

// Heights returns the heights of some rasters as tiles, in metres. No-data is masked before any resampling.
func (c *Converter) Heights(ctx context.Context, layer Rasters, o HeightOptions, earth LowestGround) (Tiles, error) {
	return c.convert(ctx, layer, o, func(scraps string, rasters []*raster, tiles *Tiles) (cutter, error) {
		bands := make([]*band, len(rasters))
		for i, r := range rasters {
			first := r.Bands[0]
			if first.Type == "Byte" && (len(r.Bands) >= 3 || first.ColorInterp == "Palette") {
				return nil, r.blame(errors.New("it is a picture, which is for --imagery"))
			}
			bands[i] = &band{raster: r}
		}
		if err := settleUnits(bands, o.UnitM, layer.CRS != ""); err != nil {
			return nil, err
		}
		if err := tiles.describeHeights(bands); err != nil {
			return nil, err
		}
		if err := unpack(ctx, scraps, bands); err != nil {
			return nil, err
		}
		if err := maskNoData(ctx, bands, o, earth); err != nil {
			return nil, err
		}
		return heightCutter{grids: gridsOf(bands)}, checkSeams(bands)
	})
}

func (t *Tiles) describeHeights(bands []*band) error {
	t.UnitStated = true
	t.PlanUnitM = bands[0].crs.plane.unitM
	var withDatum *band
	for _, b := range bands {
		if !b.unitStated {
			t.UnitStated = false
			t.PlanUnitM = b.crs.plane.unitM
		}
		if b.crs.datum == "" {
			continue
		}
		if withDatum != nil && b.crs.datum != t.Datum {
			return b.blame(fmt.Errorf("its heights and those of %s count from different datums: "+
				"give each its own --terrain", withDatum.name()))
		}
		withDatum = b
		t.Datum = b.crs.datum
	}
	return nil
}

// unpack has GDAL write each band's cells, and any mask, as plain rows.
func unpack(ctx context.Context, scraps string, bands []*band) error {
	var jobs []translation
	var paths []*string
	add := func(b *band, path *string, number, cellType string) {
		jobs = append(jobs, translation{&b.input, b.vrt, []string{"-of", "ENVI", "-b", number, "-ot", cellType}})
		paths = append(paths, path)
	}
	for _, b := range bands {
		add(b, &b.valuesPath, "1", "Float32")
		if b.hasAlpha() {
			add(b, &b.maskPath, strconv.Itoa(len(b.Bands)), "Byte")
		} else if b.MaskBand != nil || b.Bands[0].MaskBand != nil {
			add(b, &b.maskPath, "mask", "Byte")
		}
	}
	results, err := translateAll(ctx, scraps, jobs)
	for i, result := range results {
		*paths[i] = result
	}
	return err
}

// maskNoData finds every band's no-data values.
func maskNoData(ctx context.Context, bands []*band, options HeightOptions, earth LowestGround) error {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	failures := make([]error, len(bands))
	for i, b := range bands {
		group.Go(func() error {
			failures[i] = b.findNoData(ctx, options, earth)
			return nil
		})
	}
	_ = group.Wait() // the first band's failure is wanted, not the quickest's
	var found []float32
	for i, b := range bands {
		if failures[i] != nil {
			return b.blame(failures[i])
		}
		found = append(found, b.undeclared...)
	}
	// A tile that is all collar cannot be judged by itself.
	for _, b := range bands {
		if b.onlyValue != nil && slices.Contains(found, *b.onlyValue) {
			b.noData = append(b.noData, *b.onlyValue)
		}
	}
	return nil
}
