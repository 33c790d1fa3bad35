"""What every route needs: the guard, limits, problem documents and uploads."""
