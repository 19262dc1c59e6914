package mvt

import (
	"errors"
	"slices"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
)

var (
	errStacked        = errors.New("too many of the vector tile's buildings lie on top of each other")
	errTooManyCorners = errors.New("too many of the vector tile's buildings have thousands of corners")
)

// checkCrowding rejects a tile whose buildings would take minutes to mesh or to ray cast.
func (c *Content) checkCrowding(tile globe.Address) error {
	const (
		// maxStacked limits the pieces in one grid cell. A tower mapped in full detail has some hundreds of parts.
		maxStacked = 2000
		cellM      = 10
		// In a dense city, the buildings' bounding boxes cover the tile about once.
		maxCoverage = 200
		// Triangulating a roof takes quadratic time, as does matching the spans on a tile's edge.
		maxSquaredCorners = 10 * footprints.MaxCorners * footprints.MaxCorners
		maxSpans          = 10_000
	)
	cellsPerTile := tile.WidthM() / cellM
	stacked := map[[2]int]int{}
	var covered, squaredCorners float64
	for _, p := range c.pieces {
		bounds := p.inTile()
		corners := float64(p.corners())
		cell := [2]int{int(bounds.Left * cellsPerTile), int(bounds.Top * cellsPerTile)}
		stacked[cell]++
		covered += (bounds.Right - bounds.Left) * (bounds.Bottom - bounds.Top)
		squaredCorners += corners * corners
		if stacked[cell] > maxStacked || covered > maxCoverage {
			return errStacked
		}
	}
	if squaredCorners > maxSquaredCorners {
		return errTooManyCorners
	}
	if slices.ContainsFunc(c.spans[:], func(spans []*edgeSpan) bool { return len(spans) > maxSpans }) {
		return tooMany(maxSpans, "buildings on one edge")
	}
	return nil
}
