package source

import (
	"cmp"
	"log/slog"
	"math"

	"gnomon/internal/tiling"
	"gnomon/internal/tiling/plausible"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
	"gnomon/internal/tiling/vertical"
)

// addTerrain lays a source over the ground so far, once its heights are found to fit that.
func (o *opener) addTerrain(source terrainSource) error {
	if err := source.RefuseOptions("terrain", "height", "levels", "guess"); err != nil {
		return err
	}
	options := tiling.HeightOptions{Reference: source.Vertical, NoData: source.NoData, Beneath: o.elevation}
	options.Datum = cmp.Or(options.Datum, source.datum)
	if source.converted {
		options.UnitM = 0
		options.NoData = nil
	}
	heights, samples, err := o.probe(source.tiles, options)
	if err == nil && !source.converted && len(source.NoData) == 0 && plausible.PadsWithZero(samples) {
		options.NoData = []float64{0}
		heights, samples, err = o.probe(source.tiles, options)
	}
	if err != nil {
		return err
	}
	if err := plausible.Check(samples, source.doubts(heights.Encoding())); err != nil {
		return err
	}
	o.note([]any{options.Reference, options.NoData}, "")
	o.see(source.tiles.Sight(), terrainRank)
	o.lay(heights)
	return nil
}

// lay puts a source over the ground so far.
func (o *opener) lay(source tiling.HeightLayer) {
	o.terrain = append(o.terrain, source)
	o.elevation = tiling.NewElevation(o.earth, o.terrain...)
}

// probe opens a source, and samples it beside the ground so far.
func (o *opener) probe(p *pyramid.Pyramid, options tiling.HeightOptions) (*tiling.HeightSource, []plausible.Sample, error) {
	heights, err := tiling.OpenHeights(o.ctx, p, options)
	if err != nil {
		return nil, nil, err
	}
	samples, err := heights.Probe(o.ctx, o.elevation)
	if o.Online && upstream.IsFailure(err) {
		// The server must start while the service is down. It is the lowest source.
		slog.Warn("terrain not compared with the online terrain", "source", p.Name, "cause", err)
		samples, err = heights.Probe(o.ctx, tiling.NewElevation(o.earth, o.terrain[1:]...))
	}
	return heights, samples, err
}

// doubts leaves the datum open even if the CRS names one, since a model of heights above the ground keeps its survey's CRS.
func (s *terrainSource) doubts(encoding pyramid.Encoding) plausible.Doubts {
	return plausible.Doubts{
		Unit:       !s.unitStated,
		Datum:      s.Vertical.Datum == "" && s.Vertical.OffsetM == 0,
		PlanInFeet: math.Abs(s.planUnitM-vertical.FootM) < 1e-4,
		Packed:     encoding.IsStated(),
		TerrainRGB: encoding == pyramid.TerrainRGB && !s.tiles.Encoding.IsStated(),
	}
}
