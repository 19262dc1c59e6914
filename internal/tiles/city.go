package tiles

import (
	"context"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/internal/memo"
	"gnomon/internal/scene"
	"gnomon/internal/trace"
)

const (
	districtCacheBytes = 48 << 20

	// What a vector tile is taken to hold until it is read. The size sets how far off the
	// viewer reads it: about 5 km on a small screen, and 10 km on a large one.
	tallestBuildingM = 850
	usualBuildingM   = 12
	overhangM        = 300
	// Links pass over this many zooms at a time, down to the first with meshes.
	zoomsPerLink = 3
)

// City is the stream of buildings: those of files, which are all raised at the
// start, and those of vector tiles, which are raised as they are asked for.
type City struct {
	raised    *scene.District
	vectors   []*Vectors
	elevation *Elevation
	tiles     func(context.Context, vectorTile) (*scene.District, error)
	merged    func(context.Context, globe.Address) (*scene.District, error)
}

type vectorTile struct {
	source  *Vectors
	address globe.Address
}

// NewCity stands footprints on the ground.
func NewCity(ctx context.Context, elevation *Elevation, footprints []scene.Footprint, vectors ...*Vectors) (c *City, err error) {
	c = &City{vectors: vectors, elevation: elevation}
	c.tiles = memo.New(districtCacheBytes, (*scene.District).Bytes, func(ctx context.Context, tile vectorTile) (*scene.District, error) {
		content, err := tile.source.content(ctx, tile.address)
		if err != nil {
			return nil, err
		}
		return c.raise(ctx, tile.address, content.Footprints, func(b scene.Building) bool { return c.hides(tile.source, b.Base) })
	})
	c.merged = memo.New(districtCacheBytes/2, (*scene.District).Bytes, c.merge)
	c.raised, err = c.raise(ctx, globe.Address{}, footprints, func(scene.Building) bool { return false })
	return c, err
}

// hides reports whether a source's building at a place gives way to a file's there, or to a later source.
func (c *City) hides(source *Vectors, middle globe.Place) bool {
	later := c.vectors[slices.Index(c.vectors, source)+1:]
	return c.raised.Covers(middle.World()) || slices.ContainsFunc(later, func(other *Vectors) bool { return other.extent.Holds(globe.MercatorOf(middle.Lon, middle.Lat)) })
}

func (c *City) raise(ctx context.Context, address globe.Address, footprints []scene.Footprint, hidden func(scene.Building) bool) (*scene.District, error) {
	const batch = 4096
	buildings := make([]scene.Building, len(footprints))
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for first := 0; first < len(footprints); first += batch {
		workers.Go(func() error {
			ground := trace.New(c.elevation.Ground(ctx), nil)
			for i := first; i < min(first+batch, len(footprints)); i++ {
				buildings[i] = scene.Raise(footprints[i], ground.GroundM)
			}
			return ground.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return scene.NewCity(address, slices.DeleteFunc(buildings, hidden)), nil
}

// District returns the one at an address, or nil. It is safe for concurrent use.
func (c *City) District(ctx context.Context, address globe.Address) (*scene.District, error) {
	if len(c.vectors) == 0 {
		return c.raised.Find(address), nil
	}
	return c.merged(ctx, address)
}

// merge joins what every source has at an address. All link to the same zoom, so none is reached twice.
func (c *City) merge(ctx context.Context, address globe.Address) (*scene.District, error) {
	merged, linkZoom := &scene.District{Link: scene.Link{Address: address}}, address.Z+1
	if address.Z < scene.FirstMeshZoom {
		linkZoom = (address.Z/zoomsPerLink + 1) * zoomsPerLink
	}
	absorb(merged, c.raised.Find(address), linkZoom)
	for _, source := range c.vectors {
		if !source.extent.Overlaps(address.Area()) {
			continue
		}
		merged.Worldwide = merged.Worldwide || source.extent.IsGlobal()
		if address.Z >= source.buildingZoom() {
			tile, err := c.tiles(ctx, vectorTile{source, address.Ancestor(source.buildingZoom())})
			if err != nil {
				return nil, err
			}
			absorb(merged, tile.Find(address), linkZoom)
			continue
		}
		for below := range source.extent.Intersection(address.Area()).Tiles(linkZoom) {
			volume, err := c.likelyVolume(ctx, below)
			if err != nil {
				return nil, err
			}
			link(merged, scene.Link{Address: below, Volume: volume})
		}
	}
	if len(merged.Groups) > 0 {
		merged.Box = merged.Groups[0].Box // the mesh is measured from its centre
	}
	return merged, nil
}

func absorb(merged, part *scene.District, linkZoom int) {
	switch {
	case part == nil:
	case part.Address.Z == linkZoom:
		link(merged, part.Link)
	default:
		merged.Groups = append(merged.Groups, part.Groups...)
		for _, child := range part.Children {
			absorb(merged, child, linkZoom)
		}
	}
}

func link(from *scene.District, to scene.Link) {
	at := slices.IndexFunc(from.Beyond, func(other scene.Link) bool { return other.Address == to.Address })
	if at < 0 {
		from.Beyond = append(from.Beyond, to)
		return
	}
	known, ours, theirs := &from.Beyond[at], to.Box.Corners(), from.Beyond[at].Box.Corners()
	known.Box, known.LargestM = globe.BoxAround(to.Box.Axes, append(ours[:], theirs[:]...)), max(known.LargestM, to.LargestM)
	known.TallestM = max(known.TallestM, to.TallestM)
}

// GroundBounds returns heights that a tile's ground lies between. It reads only a far coarser tile.
func (c *City) GroundBounds(ctx context.Context, tile globe.Address) (lowM, highM float64, err error) {
	if tile.Z < scene.FirstMeshZoom {
		return -500, 9000, nil
	}
	grid, err := c.elevation.Grid(ctx, tile.Ancestor(tile.Z-zoomsPerLink))
	if err != nil {
		return 0, 0, err
	}
	// Averaging into cells has shaved the peaks and filled the gorges.
	slackM := 2 * grid.Address.WidthM() / tilePx
	relief := grid.Relief(tile)
	return relief.LowM - slackM, relief.HighM + slackM, nil
}

// likelyVolume bounds the buildings of a tile that has not been read.
func (c *City) likelyVolume(ctx context.Context, tile globe.Address) (scene.Volume, error) {
	lowM, highM, err := c.GroundBounds(ctx, tile)
	box := globe.BoxOver(tile, lowM, highM+tallestBuildingM)
	box.HalfM = box.HalfM.Add(mgl64.Vec3{overhangM, overhangM, 0})
	return scene.Volume{Box: box, LargestM: usualBuildingM, TallestM: tallestBuildingM}, err
}
