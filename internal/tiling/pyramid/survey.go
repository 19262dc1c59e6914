package pyramid

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
)

// maxTopTiles is how many tiles of one zoom are tried to find where a pyramid lies.
const maxTopTiles = 64

var (
	errNoTopTiles   = errors.New("it has no tiles at the top zooms, so say where it lies, as in #bounds=11.2,47.1,11.6,47.4")
	errNoTilesThere = errors.New("it has no tiles where it says it lies")
)

// settle lays the user's word over the pyramid's own, and finds out what neither says.
func (p *Pyramid) settle(ctx context.Context, source Source) error {
	if source.lastZoom != nil && *source.lastZoom < p.LastZoom {
		p.Deepest = nil
	} else {
		source.lastZoom = nil
	}
	p.adopt(source.declared)
	p.FirstZoom = min(p.FirstZoom, p.LastZoom)
	p.Edition = digest(p.Edition, p.Extent, p.Encoding, source.scheme)
	if p.Deepest != nil || source.area != nil || !p.IsGlobal() {
		return nil
	}
	return p.survey(ctx)
}

// survey walks down a pyramid that claims the whole Earth, as many regional ones do. Were it
// believed, the padding in their upper tiles would flatten all the rest.
func (p *Pyramid) survey(ctx context.Context) error {
	maxTiles := 4096
	if p.remote {
		maxTiles = 32
	}
	if p.Count(p.FirstZoom) > maxTopTiles {
		return nil // too many to try; and padding reaches no farther than one of them
	}
	level, err := p.present(ctx, slices.Collect(p.Tiles(p.FirstZoom)))
	for len(level) == 0 && err == nil && p.FirstZoom < min(2, p.LastZoom) {
		p.FirstZoom++
		level, err = p.present(ctx, slices.Collect(p.Tiles(p.FirstZoom)))
	}
	if len(level) == 0 && err == nil {
		return errNoTopTiles
	}
	for err == nil {
		zoom := level[0].Z
		if zoom >= 2 && 2*len(level) >= p.Count(zoom) {
			return nil
		}
		if len(level) > maxTiles {
			p.Area, p.Padded = areaOf(level), true
			return nil
		}
		var children []globe.Address
		for i := range 4 * len(level) {
			children = append(children, level[i/4].Child(i%4))
		}
		if children, err = p.present(ctx, children); len(children) == 0 && err == nil {
			p.list(level)
			return nil
		}
		level = children
	}
	return err
}

// present returns those of some tiles that the pyramid has.
func (p *Pyramid) present(ctx context.Context, tiles []globe.Address) ([]globe.Address, error) {
	var reads errgroup.Group
	reads.SetLimit(8)
	for i, tile := range tiles {
		reads.Go(func() error {
			data, err := p.Read(ctx, tile)
			if errors.Is(err, errEmptyTile) { // it fails when it is needed
				return nil
			}
			if data == nil {
				tiles[i].Z = -1
			}
			return err
		})
	}
	err := reads.Wait()
	return slices.DeleteFunc(tiles, func(tile globe.Address) bool { return tile.Z < 0 }), err
}

// list makes the pyramid cover just its deepest tiles.
func (p *Pyramid) list(deepest []globe.Address) {
	p.Deepest, p.Area, p.LastZoom = deepest, areaOf(deepest), deepest[0].Z
	// Tiles on both sides of the antimeridian have their middle on the far side of the Earth.
	if first, last := p.Corners(p.LastZoom); first.X == 0 && len(deepest) < last.X && last.X == 1<<p.LastZoom-1 {
		p.sight = new(deepest[0].Area())
	}
}

// Sight returns the area to look at first.
func (p *Pyramid) Sight() globe.Area { return *cmp.Or(p.sight, &p.Area) }

// SetSight is for a pyramid whose tiles are not in the middle of its area.
func (p *Pyramid) SetSight(area globe.Area) { p.sight = &area }

func areaOf(tiles []globe.Address) globe.Area {
	area := tiles[0].Area()
	for _, tile := range tiles {
		area = area.Union(tile.Area())
	}
	return area
}

// Sample is a tile to judge a pyramid by.
type Sample struct {
	Address globe.Address
	Data    []byte
}

// Samples calls judge with some tiles, from the middle out, until it returns nil. Otherwise it returns the last error.
// It also corrects a first zoom that was only assumed.
func (p *Pyramid) Samples(ctx context.Context, judge func(Sample) error) error {
	const maxListed = 16
	var tiles []globe.Address
	for i := 0; i < len(p.Deepest); i += 1 + len(p.Deepest)/maxListed {
		tiles = append(tiles, p.Deepest[(i+len(p.Deepest)/2)%len(p.Deepest)])
	}
	if p.Deepest == nil {
		tiles = p.likelyTiles()
	}
	verdict, found := errNoTilesThere, false
	for _, tile := range tiles {
		data, err := p.Read(ctx, tile)
		if err != nil && p.remote {
			return err
		}
		if data != nil && !found && p.Deepest == nil && p.remote {
			p.FirstZoom, found = tile.Z, true
		}
		if data != nil {
			err = judge(Sample{tile, data})
		} else if err == nil {
			continue
		}
		if verdict = err; err == nil {
			break
		}
	}
	return verdict
}

// likelyTiles returns those of every zoom at the middle of the area, and then at four places round it.
func (p *Pyramid) likelyTiles() (tiles []globe.Address) {
	for _, share := range [...][2]float64{{0.5, 0.5}, {0.3, 0.3}, {0.7, 0.7}, {0.7, 0.3}, {0.3, 0.7}} {
		x := p.Left + share[0]*(p.Right-p.Left)
		y := p.Top + share[1]*(p.Bottom-p.Top)
		for zoom := p.FirstZoom; zoom <= p.LastZoom; zoom++ {
			tiles = append(tiles, globe.AddressAt(zoom, x, y))
		}
	}
	return tiles
}

// FindLastZoom returns the last zoom, up to a limit, of a pyramid whose tiles all go equally deep. A
// template does not say, so its middle is tried past the usual zoom.
func (p *Pyramid) FindLastZoom(ctx context.Context, usual, limit int) (int, error) {
	if !p.remote || p.Deepest != nil || p.LastZoom != assumedLastZoom {
		return max(min(p.LastZoom, limit), p.FirstZoom), nil
	}
	for zoom := limit; zoom > usual; zoom-- {
		if data, err := p.Read(ctx, globe.AddressAt(zoom, (p.Left+p.Right)/2, (p.Top+p.Bottom)/2)); data != nil || err != nil {
			return zoom, err
		}
	}
	return usual, nil
}
