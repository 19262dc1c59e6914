package pyramid

import (
	"context"
	"fmt"

	"gnomon/globe"
)

// Sample calls check with a few tiles, from the middle outwards, until it accepts one. If it accepts none, Sample
// returns the last error. It also corrects a first zoom that was only assumed.
func (p *Pyramid) Sample(ctx context.Context, check func(globe.Address, []byte) error) error {
	failure := ErrNoTilesInBounds
	isZoomAssumed := p.Deepest == nil && p.Remote
	for _, tile := range p.LikelyTiles() {
		data, err := p.Read(ctx, tile)
		switch {
		case err != nil && p.Remote:
			return err
		case data != nil:
			if isZoomAssumed {
				p.FirstZoom = tile.Z
				isZoomAssumed = false
			}
			err = check(tile, data)
			if err == nil {
				return nil
			}
			failure = fmt.Errorf("tile %s: %w", tile, err)
		case err != nil:
			failure = err
		}
	}
	return failure
}

// LikelyTiles returns a few addresses that probably have tiles: some of the listed ones, or else those of every zoom
// at the middle of the area and then at four places round it.
func (p *Pyramid) LikelyTiles() (tiles []globe.Address) {
	const maxListed = 16
	if count := len(p.Deepest); count > 0 {
		for i := 0; i < count; i += 1 + count/maxListed {
			tiles = append(tiles, p.Deepest[(i+count/2)%count])
		}
		return tiles
	}
	for _, share := range [...][2]float64{{0.5, 0.5}, {0.3, 0.3}, {0.7, 0.7}, {0.7, 0.3}, {0.3, 0.7}} {
		x := p.Left + share[0]*(p.Right-p.Left)
		y := p.Top + share[1]*(p.Bottom-p.Top)
		for zoom := p.FirstZoom; zoom <= p.LastZoom; zoom++ {
			tiles = append(tiles, globe.AddressAt(zoom, x, y))
		}
	}
	return tiles
}
