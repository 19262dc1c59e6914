// Package lru is the cache of the viewer's tiles and meshes: bounded in bytes, free of locks and garbage
// on a hit, and never dropping what the present frame uses.
package lru

import (
	"cmp"
	"slices"
)

// Cache maps keys to values that have a size.
type Cache[K comparable, V any] struct {
	budgetBytes, heldBytes, usedBytes int

	release func(V)
	entries map[K]*entry[K, V]
	frame   uint64
}

type entry[K comparable, V any] struct {
	value    V
	key      K
	lastUsed uint64
	bytes    int
}

// New returns a cache that calls release on each value that it drops.
func New[K comparable, V any](budgetBytes int, release func(V)) *Cache[K, V] {
	return &Cache[K, V]{budgetBytes: budgetBytes, release: release, entries: map[K]*entry[K, V]{}}
}

// Get returns a value and marks it as used by this frame.
func (c *Cache[K, V]) Get(key K) (value V, held bool) {
	e := c.entries[key]
	if e == nil {
		return value, false
	}
	if e.lastUsed != c.frame {
		e.lastUsed = c.frame
		c.usedBytes += e.bytes
	}
	return e.value, true
}

// Put adds a value under a key that the cache does not hold.
func (c *Cache[K, V]) Put(key K, value V, bytes int) {
	c.entries[key] = &entry[K, V]{value, key, c.frame, bytes}
	c.heldBytes += bytes
	c.usedBytes += bytes
}

// SetBudget changes the budget, from the next EndFrame on.
func (c *Cache[K, V]) SetBudget(bytes int) { c.budgetBytes = bytes }

// UsedBytes returns the size of the values that this frame uses.
func (c *Cache[K, V]) UsedBytes() int { return c.usedBytes }

// Len returns the number of values held.
func (c *Cache[K, V]) Len() int { return len(c.entries) }

// Bytes returns the size of the values held.
func (c *Cache[K, V]) Bytes() int { return c.heldBytes }

// EndFrame drops the longest unused values if the cache is over its budget, and
// reports whether it did.
func (c *Cache[K, V]) EndFrame() (dropped bool) {
	if c.heldBytes > c.budgetBytes && c.heldBytes > c.usedBytes {
		c.trim()
		dropped = true
	}
	c.frame++
	c.usedBytes = 0
	return dropped
}

func (c *Cache[K, V]) trim() {
	var unused []*entry[K, V]
	var order []int32 // a sort of the entries themselves would add its code to the viewer for each kind of cache
	for _, e := range c.entries {
		if e.lastUsed != c.frame {
			order = append(order, int32(len(unused)))
			unused = append(unused, e)
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(unused[a].lastUsed, unused[b].lastUsed) })
	for _, i := range order {
		e := unused[i]
		// Going a little under the budget makes this sort rare.
		if c.heldBytes <= c.budgetBytes-c.budgetBytes/16 {
			return
		}
		delete(c.entries, e.key)
		c.heldBytes -= e.bytes
		c.release(e.value)
	}
}
