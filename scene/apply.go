package scene

import (
	"cmp"
	"maps"
	"slices"

	"gnomon/globe"
)

// Site is what a proposal is applied to.
type Site struct {
	// Tiles has the data's buildings.
	Tiles Tileset
	// GroundM returns the height of the terrain, and whether it is final: finer terrain may still be loading.
	GroundM func(lon, lat float64) (heightM float64, final bool)
	// Meshes has the mesh of each of the proposal's models, or nil for one that is to be left out.
	Meshes []*Mesh
}

// Applied is a proposal that has been applied to a site. It holds both phases.
type Applied struct {
	// Added has a cluster for each model, drawn building and tree.
	Added *Tile
	// Edited has a cluster for each of the data's buildings that an edit applies to. They leave their
	// own tiles, since a taller one would outgrow the bounds of its tile and of all the tiles above.
	Edited *Tile
	// Replaced has the tiles that they left, without them.
	Replaced map[globe.Address]*Tile

	// The rest lets the next application reuse this one's work.
	proposal  Proposal
	meshes    []*Mesh
	edits     []Edit
	buildings []*Instance
	trees     map[treeSize]*Mesh
	final     bool
}

// Apply makes the features of a proposal. last may be the result of an earlier call on the same site, or nil.
// What has not changed since is reused, and if nothing has, last itself is returned.
//
// While the site is still loading, the result is provisional, and a later call improves on it.
func (p *Proposal) Apply(site Site, last *Applied) *Applied {
	if last == nil {
		last = &Applied{Edited: &Tile{}}
	} else if last.final && last.proposal.Equal(p) && slices.Equal(last.meshes, site.Meshes) {
		last.proposal = *p // the next comparison is then of the same slices, which is quick
		return last
	}
	a := &Applied{
		Added: &Tile{}, Edited: last.Edited, Replaced: last.Replaced,
		proposal: *p, meshes: slices.Clone(site.Meshes), edits: last.edits, trees: map[treeSize]*Mesh{},
	}
	unknownHeights := 0
	groundM := func(lon, lat float64) float64 {
		heightM, final := site.GroundM(lon, lat)
		if !final {
			unknownHeights++
		}
		return heightM
	}
	for i, mesh := range site.Meshes {
		if model := &p.Models[i]; mesh != nil {
			a.addModel(i, model, &Instance{mesh, model.Pose(groundM)})
		}
	}
	a.buildings = make([]*Instance, len(p.Buildings))
	for i, building := range p.Buildings {
		unknownBefore := unknownHeights
		instance := last.drawn(i, &building)
		if instance == nil {
			instance = drawnBuilding(&building, groundM)
		}
		if unknownHeights == unknownBefore {
			a.buildings[i] = instance
		}
		a.add(Entry{KindDrawn, i, building.HeightM}, building.Name, instance, CastAndReceive, After)
	}
	for i, tree := range p.Trees {
		// Trees of one size share a mesh.
		size := treeSize{tree.HeightM, tree.WidthM}
		a.trees[size] = cmp.Or(a.trees[size], last.trees[size])
		if a.trees[size] == nil {
			a.trees[size] = treeMesh(size)
		}
		foot := globe.Place{Lon: tree.Lon, Lat: tree.Lat, Height: groundM(tree.Lon, tree.Lat)}
		a.add(Entry{KindTree, i, tree.HeightM}, tree.Name, &Instance{a.trees[size], foot.Pose()}, CastAndReceive, After)
	}
	edited := slices.Equal(p.Edits, a.edits) || a.edit(p.Edits, site.Tiles)
	a.final = edited && unknownHeights == 0
	return a
}

// OwnTiles returns the tiles of the features that the proposal adds or edits. a may be nil.
func (a *Applied) OwnTiles() []*Tile {
	if a == nil {
		return nil
	}
	return []*Tile{a.Added, a.Edited}
}

// Tiles returns all the tiles that applying the proposal has made. a may be nil.
func (a *Applied) Tiles() []*Tile {
	if a == nil {
		return nil
	}
	return slices.AppendSeq(a.OwnTiles(), maps.Values(a.Replaced))
}

// Tilesets returns the whole scene: the proposal's own features, and the data without the buildings that it edits.
func (a *Applied) Tilesets(data Tileset) []Tileset {
	rest := func(address globe.Address) *Tile {
		tile := data(address)
		if replaced := a.Replaced[address]; replaced != nil && tile != nil {
			return replaced
		}
		return tile
	}
	return []Tileset{a.Added.Tileset(), a.Edited.Tileset(), rest}
}

// drawn returns the instance of a building if that is unchanged and stood on final ground, or else nil.
func (a *Applied) drawn(index int, building *Footprint) *Instance {
	if index < len(a.buildings) && sameDrawing(a.proposal.Buildings[index], *building) {
		return a.buildings[index]
	}
	return nil
}

func (a *Applied) addModel(index int, model *Model, instance *Instance) {
	only := After
	if model.Existing {
		only = 0
	}
	heightM := model.Scale * float64(instance.Mesh.High[2]-instance.Mesh.Low[2])
	a.add(Entry{KindModel, index, heightM}, model.FileName(), instance, model.Shadows, only)
}

// add leaves out an instance that has no triangles, such as a building whose outline is a line.
func (a *Applied) add(entry Entry, name string, instance *Instance, shadows ShadowMode, only Phase) {
	mesh := instance.Mesh
	if len(mesh.Indices) == 0 {
		return
	}
	id := hashed(uint64(entry.Kind[0]), float64(entry.Index))
	feature := Feature{ID: id, Name: name, Box: instance.Pose.Box(mesh.Low, mesh.High), Instance: instance, Entry: &entry}
	a.Added.Clusters = append(a.Added.Clusters, Cluster{feature.Bounds(), []Feature{feature}, shadows, only})
}
