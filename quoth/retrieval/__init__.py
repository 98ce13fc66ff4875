"""From a query to candidates: fusion, reranking, links and exact look-up."""
