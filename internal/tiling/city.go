package tiling

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/raycast"
	"gnomon/scene"
)

const (
	districtCacheBytes = 48 << 20
	// Links pass over this many zooms at a time, down to the first with meshes.
	zoomsPerLink = 3
)

// City is the stream of buildings: those of files, which are all raised at the
// start, and those of vector tiles, which are raised as they are asked for.
type City struct {
	raised    scene.Quadtree
	vectors   []*Vectors
	elevation *Elevation
	quarters  func(context.Context, quarter) (scene.Quadtree, error)
	merged    func(context.Context, globe.Address) (*scene.Tile, error)
}

// NewCity stands footprints on the ground.
func NewCity(ctx context.Context, elevation *Elevation, footprints []scene.Footprint, vectors ...*Vectors) (c *City, err error) {
	c = &City{vectors: vectors, elevation: elevation}
	c.quarters = memo.New(districtCacheBytes, scene.Quadtree.Bytes, c.raiseQuarter)
	c.merged = memo.New(districtCacheBytes/2, (*scene.Tile).Bytes, c.merge)
	buildings, err := c.raise(ctx, footprints)
	if err != nil {
		return nil, err
	}
	c.raised = scene.NewQuadtree(globe.Address{}, buildings)
	return c, nil
}

func (c *City) raise(ctx context.Context, footprints []scene.Footprint) ([]scene.Feature, error) {
	const batch = 4096
	buildings := make([]scene.Feature, len(footprints))
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for first := 0; first < len(footprints); first += batch {
		workers.Go(func() error {
			ground := raycast.New(c.elevation.Ground(ctx), nil)
			for i := first; i < min(first+batch, len(footprints)); i++ {
				buildings[i] = scene.Extrude(footprints[i], ground.GroundM)
			}
			return ground.Err()
		})
	}
	return buildings, workers.Wait()
}

// Tile returns the one at an address, or nil. It is safe for concurrent use.
func (c *City) Tile(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	if len(c.vectors) == 0 {
		return c.raised[address], nil
	}
	return c.merged(ctx, address)
}

// merge joins what every source has at an address. All link to the same zoom, so none is reached twice.
func (c *City) merge(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	merged, linkZoom := &scene.Tile{Link: scene.Link{Address: address}}, address.Z+1
	if address.Z < scene.MinContentZoom {
		linkZoom = (address.Z/zoomsPerLink + 1) * zoomsPerLink
	}
	absorb(merged, c.raised, c.raised[address], linkZoom)
	for _, source := range c.vectors {
		if !source.extent.Overlaps(address.Area()) {
			continue
		}
		merged.Worldwide = merged.Worldwide || source.extent.IsGlobal()
		if address.Z > source.buildingZoom() {
			raised, err := c.quarters(ctx, quarter{source, address.Ancestor(source.buildingZoom() + 1)})
			if err != nil {
				return nil, err
			}
			absorb(merged, raised, raised[address], linkZoom)
			continue
		}
		links, err := c.linksBelow(ctx, source, address, linkZoom)
		if err != nil {
			return nil, err
		}
		for _, below := range links {
			link(merged, below)
		}
	}
	return merged, nil
}

// absorb adds the features of a tile and its descendants to merged, and links to those at linkZoom.
func absorb(merged *scene.Tile, tiles scene.Quadtree, part *scene.Tile, linkZoom int) {
	switch {
	case part == nil:
	case part.Address.Z == linkZoom:
		link(merged, part.Link)
	default:
		merged.Clusters = append(merged.Clusters, part.Clusters...)
		for _, child := range tiles.Children(part.Address) {
			absorb(merged, tiles, child, linkZoom)
		}
	}
}

func link(from *scene.Tile, to scene.Link) {
	at := slices.IndexFunc(from.Links, func(other scene.Link) bool { return other.Address == to.Address })
	if at < 0 {
		from.Links = append(from.Links, to)
		return
	}
	from.Links[at].Bounds = scene.Union(to.Box.Axes, to.Bounds, from.Links[at].Bounds)
}
