export default function remarkNxStale(): void {}
