// Package raycast finds how much light reaches points in a scene, by casting float64 rays through its terrain,
// buildings, trees and models at their full resolution.
//
// [Visibility] is the one question that studies ask: the share of the light from some directions that reaches some
// sensors. It has two implementations. [Exact] casts every ray with a [Caster], which also says what a ray hits, and is
// the oracle of the tests. [Fast] gives the same answers from ray packets or from a precomputed [Horizon].
// For the cells of a raster, a [Sweep] gives the weighted sum of those answers without asking for each.
//
// Only foliage lets part of the light through: see [scene.PlantedTree].
//
// World positions are in metres from the Earth's centre. Angles are in degrees, with azimuths clockwise from north.
package raycast
