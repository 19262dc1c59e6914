package source

import (
	"cmp"
	"log/slog"
	"math"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/format/gdal"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/plausible"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
	"gnomon/internal/tiling/vertical"
)

// addTerrain lays a source over the terrain so far, if its heights are plausible there.
func (o *opener) addTerrain(layer *format.Layer) error { return o.addHeights(layer, false) }

// addHeights is addTerrain, and is told whether the layer's rasters have roofs that were gridded from points.
func (o *opener) addHeights(layer *format.Layer, fromPoints bool) error {
	if err := layer.RefuseOptions("terrain", "height", "levels", "guess"); err != nil {
		return err
	}
	options := tiling.HeightOptions{Reference: layer.Vertical, NoData: layer.NoData, Beneath: o.world.Elevation}
	// The datum is in doubt even if the CRS names one, since heights above the ground (an nDSM) keep their DEM's CRS.
	doubts := plausible.Doubts{Unit: options.UnitM == 0, Datum: options.Datum == "" && options.OffsetM == 0}
	isRaster := layer.Tiles == nil
	if isRaster {
		converted, err := o.converter().Heights(o.ctx, rastersOf(layer), gdal.HeightOptions{
			UnitM: options.UnitM, NoData: options.NoData, AboveGround: options.Datum == vertical.Ground,
			FromPoints: fromPoints,
		}, o.lowestEarthM)
		if err != nil {
			return err
		}
		if err := o.openConverted(layer, converted); err != nil {
			return err
		}
		if converted.HasBuildings {
			o.record("buildings", "")
			o.world.AddSurfaceModel(converted.InitialView)
		}
		// The conversion has applied the unit and the no-data values.
		options.UnitM = 0
		options.NoData = nil
		options.Datum = cmp.Or(options.Datum, converted.Datum)
		doubts.Unit = !converted.UnitStated
		doubts.CRSInFeet = converted.IsInFeet()
	}

	onDemand := layer.Tiles.OnDemand
	if onDemand != nil {
		if err := o.prepareOnDemand(onDemand, &options, &doubts); err != nil {
			return err
		}
	}

	heights, samples, err := o.probe(layer.Tiles, options)
	if err == nil && !isRaster && onDemand == nil && options.NoData == nil && plausible.PadsWithZero(samples) {
		options.NoData = []float64{0}
		heights, samples, err = o.probe(layer.Tiles, options)
	}
	if err != nil {
		return err
	}
	doubts.RGBEncoded = heights.Encoding().IsStated()
	doubts.TerrainRGB = heights.Encoding() == pyramid.TerrainRGB && !layer.Tiles.Encoding.IsStated()
	o.record([]any{options.Reference, options.NoData}, "")
	o.terrainStamps = append(o.terrainStamps, layer.Tiles.Stamp)
	o.locate(format.Terrain, focusOf(layer.Tiles))
	o.layTerrain(heights)
	return plausible.Check(samples, doubts)
}

// prepareOnDemand takes what a source says of the heights that it makes, and has it find its no-data.
func (o *opener) prepareOnDemand(
	made *pyramid.OnDemand, options *tiling.HeightOptions, doubts *plausible.Doubts,
) error {
	options.Datum = cmp.Or(options.Datum, made.Datum)
	doubts.Unit = !made.UnitStated
	doubts.CRSInFeet = made.CRSInFeet
	doubts.TakenAsEllipsoidal = options.Datum == vertical.Ellipsoid
	if made.FindNoData == nil {
		return nil
	}
	return made.FindNoData(o.ctx, o.lowestEarthM)
}

// layTerrain puts a layer on top of the terrain so far.
func (o *opener) layTerrain(layer tiling.HeightLayer) {
	o.terrain = append(o.terrain, layer)
	o.world.Elevation = tiling.NewElevation(o.earth, o.terrain...)
}

// probe opens a pyramid of heights, and samples both it and the terrain so far at the same places.
func (o *opener) probe(
	p *pyramid.Pyramid, options tiling.HeightOptions,
) (*tiling.HeightSource, []plausible.Sample, error) {
	heights, err := tiling.OpenHeights(o.ctx, p, options)
	if err != nil {
		return nil, nil, err
	}
	samples, err := heights.Probe(o.ctx, o.world.Elevation)
	if o.Online && upstream.IsFailure(err) {
		// The server must start while the online service is down. That is the lowest layer.
		slog.Warn("terrain not compared with the online terrain", "source", p.Name, "cause", err)
		samples, err = heights.Probe(o.ctx, tiling.NewElevation(o.earth, o.terrain[1:]...))
	}
	return heights, samples, err
}

// lowestEarthM is a gdal.LowestGround. It samples the coarse Earth on a lattice over the area.
func (o *opener) lowestEarthM(area globe.Area) (float64, error) {
	const steps = 16
	earth := tiling.NewElevation(o.earth)
	lowestM := math.Inf(1)
	for i := range (steps + 1) * (steps + 1) {
		x := area.Left + (area.Right-area.Left)*float64(i%(steps+1))/steps
		y := area.Top + (area.Bottom-area.Top)*float64(i/(steps+1))/steps
		grid, err := earth.FinalGrid(o.ctx, x, y)
		if err != nil {
			return 0, err
		}
		lowestM = min(lowestM, grid.HeightAt(globe.LonLatOf(x, y)))
	}
	return lowestM, nil
}
