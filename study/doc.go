// Package study measures sunlight in a scene: at a point, at marked points and over a plot before and after a
// proposal, and over a raster.
//
// A [World] holds the terrain and the buildings, such as those that package source opens. [World.Day] answers the
// simplest question. For the others, [New] makes a [Study] of a proposal and a period in that world.
//
// Each measure is a weighted [Sum] of the answers of a [raycast.Visibility], and knows nothing of how they are found:
// [SunHours], [SkyView], and [Irradiation] under a [SkyModel]. [Study.Measure] takes any [Measure] to any sensors.
package study
