// The requests and answers of a sync, in which a board joins its project, pushes its events and pulls changed
// fixes.
