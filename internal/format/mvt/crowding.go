package mvt

import (
	"errors"
	"slices"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
)

var (
	errStacked   = errors.New("too many of the vector tile's buildings lie on top of each other")
	errIntricate = errors.New("too many of the vector tile's buildings have thousands of corners")
)

// checkCrowding refuses buildings that would take minutes to mesh or to cast rays among.
func (c *Content) checkCrowding(tile globe.Address) error {
	const (
		// A tower that is mapped in full detail has some hundreds of parts.
		maxStacked = 2000
		spotM      = 10
		// The bounds of a dense city's buildings cover its ground about once.
		maxLayers = 200
		// A roof takes quadratic time to triangulate, and the cuts of a side to match.
		maxSquaredCorners = 10 * footprints.MaxCorners * footprints.MaxCorners
		maxCuts           = 10_000
	)
	spotsPerTile := tile.WidthM() / spotM
	stacked := map[[2]int]int{}
	var covered, squaredCorners float64
	for i := range c.pieces {
		bounds := c.pieces[i].inTile()
		corners := float64(c.pieces[i].corners())
		spot := [2]int{int(bounds.Left * spotsPerTile), int(bounds.Top * spotsPerTile)}
		stacked[spot]++
		covered += (bounds.Right - bounds.Left) * (bounds.Bottom - bounds.Top)
		squaredCorners += corners * corners
		if stacked[spot] > maxStacked || covered > maxLayers {
			return errStacked
		}
	}
	if squaredCorners > maxSquaredCorners {
		return errIntricate
	}
	if slices.ContainsFunc(c.cuts[:], func(cuts []cut) bool { return len(cuts) > maxCuts }) {
		return tooMany(maxCuts, "buildings on one edge")
	}
	return nil
}
