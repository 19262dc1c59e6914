// Package memo remembers the results of a function, within a budget of bytes.
package memo

import (
	"context"

	"github.com/maypok86/otter/v2"
)

// entryBytes covers the cache's own record, so that empty results count too.
const entryBytes = 200

// New returns compute with a cache in front. Concurrent calls with one key
// share one computation, so compute may call the result only with other keys.
func New[K comparable, V any](budgetBytes uint64, sizeBytes func(V) int, compute func(K) V) func(K) V {
	cache := otter.Must(&otter.Options[K, V]{
		MaximumWeight: budgetBytes,
		Weigher:       func(_ K, value V) uint32 { return uint32(sizeBytes(value) + entryBytes) },
	})
	loader := otter.LoaderFunc[K, V](func(_ context.Context, key K) (V, error) { return compute(key), nil })
	return func(key K) V {
		value, _ := cache.Get(context.Background(), key, loader) // the loader has no errors
		return value
	}
}
