// Package scene describes what stands on the terrain, for the renderer and the ray caster alike.
//
// A [Tileset] is a tree of tiles, as in 3D Tiles. Each [Tile] has a bounding volume, a geometric error, links to the
// tiles that refine it, and features in small clusters. A [Feature] is either a [Prism], which [Extrude] makes from a
// building's [Footprint], or an [Instance] of a [Mesh]. A [Traversal] selects the clusters that some views need.
//
// A [Proposal] is the user's own additions and edits. [Proposal.Apply] turns it into tilesets too.
//
// World positions are in metres from the Earth's centre. Meshes and prisms are in metres east, north and up.
package scene
