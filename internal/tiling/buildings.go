package tiling

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
	"gnomon/raycast"
	"gnomon/scene"
)

const (
	buildingsCacheBytes = 48 << 20
	storedCacheBytes    = 192 << 20
	// Above the first zoom with content, each link skips this many zooms.
	zoomsPerLink = 3
)

// Buildings is the tileset of buildings. Footprints from files are all extruded at the start, and those in vector tiles
// when they are asked for. It is safe for concurrent use.
type Buildings struct {
	fromFiles scene.Quadtree
	// read, if it is set, gives all the tiles instead.
	read TileReader
	// roughRoot, if it is set, spares rays that come nowhere near the buildings from reading any tile.
	roughRoot *scene.Tile

	vectors   []*Vectors
	elevation *Elevation
	layers    *Layers
	quadrants memo.Func[quadrant, scene.Quadtree]
	merged    memo.Func[globe.Address, *scene.Tile]
}

// NewBuildings extrudes footprints from the terrain.
func NewBuildings(
	ctx context.Context, elevation *Elevation, footprints []scene.Footprint, vectors ...*Vectors,
) (*Buildings, error) {
	b := &Buildings{vectors: vectors, elevation: elevation, layers: &Layers{}}
	b.quadrants = memo.New(buildingsCacheBytes, scene.Quadtree.Bytes, b.extrudeQuadrant)
	b.merged = memo.New(buildingsCacheBytes/2, (*scene.Tile).Bytes, b.merge)

	const batch = 1024
	buildings := make([]scene.Feature, len(footprints))
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for first := 0; first < len(footprints); first += batch {
		workers.Go(func() error {
			ground := raycast.New(b.elevation.Ground(ctx), nil)
			for i := first; i < min(first+batch, len(footprints)); i++ {
				buildings[i] = scene.Extrude(footprints[i], ground.GroundM)
			}
			return ground.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	b.fromFiles = scene.NewQuadtree(globe.Address{}, buildings)
	return b, nil
}

// StoredBuildings returns buildings that were extruded from the same terrain before.
func StoredBuildings(elevation *Elevation, read TileReader) *Buildings {
	return &Buildings{elevation: elevation, read: memo.New(storedCacheBytes, (*scene.Tile).Bytes, read)}
}

// LazyBuildings reads and extrudes footprints when they are first needed. They must lie well within one tile, of a
// zoom below scene.MinContentZoom.
func LazyBuildings(elevation *Elevation, within globe.Address, read func() []scene.Footprint) *Buildings {
	extruded := memo.Once(func(ctx context.Context) (*Buildings, error) { return NewBuildings(ctx, elevation, read()) })
	box := terrain.BoxOver(within, lowestLandM, highestLandM+tallestBuildingM)
	bounds := scene.Bounds{Box: box, GeometricErrorM: within.WidthM(), TallestM: tallestBuildingM}
	return &Buildings{
		elevation: elevation,
		roughRoot: &scene.Tile{Link: scene.Link{Bounds: bounds}, Links: []scene.Link{{Address: within, Bounds: bounds}}},
		read: func(ctx context.Context, address globe.Address) (*scene.Tile, error) {
			buildings, err := extruded(ctx)
			if err != nil {
				return nil, err
			}
			return buildings.Tile(ctx, address)
		},
	}
}

// FromFiles returns the tiles of the footprints that NewBuildings was given.
func (b *Buildings) FromFiles() scene.Quadtree { return b.fromFiles }

// Tile returns the tile at an address, or nil.
func (b *Buildings) Tile(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	if b.read != nil {
		return b.read(ctx, address)
	}
	if len(b.vectors) == 0 {
		return b.fromFiles[address], nil
	}
	return b.merged(ctx, address)
}

// merge joins what every source has at an address. All link to the same zoom, so no tile is reached twice.
func (b *Buildings) merge(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	merged := &scene.Tile{Link: scene.Link{Address: address}}
	linkZoom := address.Z + 1
	if address.Z < scene.MinContentZoom {
		linkZoom = (address.Z/zoomsPerLink + 1) * zoomsPerLink
	}
	mergeSubtree(merged, b.fromFiles, b.fromFiles[address], linkZoom)
	for _, source := range b.vectors {
		if !source.extent.Overlaps(address.Area()) {
			continue
		}
		merged.Worldwide = merged.Worldwide || source.extent.IsGlobal()
		if address.Z > source.extent.LastZoom {
			tiles, err := b.quadrants(ctx, quadrant{source, address.Ancestor(source.extent.LastZoom + 1)})
			if err != nil {
				return nil, err
			}
			mergeSubtree(merged, tiles, tiles[address], linkZoom)
			continue
		}
		links, err := b.linksBelow(ctx, source, address, linkZoom)
		if err != nil {
			return nil, err
		}
		for _, below := range links {
			link(merged, below)
		}
	}
	return merged, nil
}

// mergeSubtree adds the features of a tile and its descendants to merged, and links to those at linkZoom.
func mergeSubtree(merged *scene.Tile, tiles scene.Quadtree, part *scene.Tile, linkZoom int) {
	switch {
	case part == nil:
	case part.Address.Z == linkZoom:
		link(merged, part.Link)
	default:
		merged.Clusters = append(merged.Clusters, part.Clusters...)
		for _, child := range tiles.Children(part.Address) {
			mergeSubtree(merged, tiles, child, linkZoom)
		}
	}
}

// link adds a link to a tile, or widens the bounds of the one that it has to that address.
func link(from *scene.Tile, to scene.Link) {
	at := slices.IndexFunc(from.Links, func(other scene.Link) bool { return other.Address == to.Address })
	if at < 0 {
		from.Links = append(from.Links, to)
		return
	}
	from.Links[at].Bounds = scene.Union(to.Box.Axes, to.Bounds, from.Links[at].Bounds)
}
