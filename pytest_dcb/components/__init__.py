"""Builds a page from a React component, with the command lines of esbuild and Tailwind."""
